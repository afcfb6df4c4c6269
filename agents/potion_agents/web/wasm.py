"""From Numba functions to a WebAssembly module, which is kept on disk beside the kernels."""

import hashlib
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_type_hints

import llvmlite.binding as llvm
from llvmlite import ir
from numba import from_dtype, types
from numba.core.compiler_lock import global_compiler_lock

from potion_envs.engine.cache import CheckedCache
from potion_envs.engine.compiled import compile_unlinked, fingerprint
from potion_envs.engine.structs import Int64, dtype_of

Function = Callable[..., Any]
Progress = Callable[[float, float, str], None]

OWN_BYTES = 2**20  # the module's stack and constants lie below this address
_STACK_BYTES = 2**18
_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext"
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def wasm_module(exports: Sequence[Function], show: Progress) -> bytes:
    """It is built again only when a module that these functions come from, or import, changes."""
    prints = " ".join(map(fingerprint, (wasm_module, *exports)))

    def module() -> bytes:
        return _linked(_object_code(exports, show))

    # Numba files by name, and checks its own version.
    module.__qualname__ += "_" + hashlib.sha256(prints.encode()).hexdigest()[:16]
    try:
        files = CheckedCache(module)._cache_file
    except RuntimeError:  # no cache folder is writable
        return module()
    if (built := files.load(_FEATURES)) is None:
        built = module()
        with suppress(OSError):
            files.save(_FEATURES, built)
    return built


@global_compiler_lock  # type: ignore[untyped-decorator]
def _object_code(exports: Sequence[Function], show: Progress) -> bytes:
    entries, libraries = ir.Module(), []
    for done, function in enumerate(exports):
        show(done, len(exports) + 1, f"Compiling {function.__name__}")
        library = _add_entry(entries, function)
        libraries += [library, *library.callees]
    show(len(exports), len(exports) + 1, "Optimising")
    machine = _target_machine()
    whole = llvm.parse_assembly(str(entries))
    target = whole.triple, whole.data_layout = _TRIPLE, str(machine.target_data)
    for module in _modules_of(dict.fromkeys(libraries)):
        module.triple, module.data_layout = target
        whole.link_in(module)
    # Whatever is internal and unused is dropped, as are Numba's ways in from Python.
    names = {function.__name__ for function in exports}
    for each in (*whole.functions, *whole.global_variables):
        if not each.is_declaration and each.name not in names:
            each.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(whole, passes)
    return machine.emit_object(whole)


def _target_machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    # With its own default code model, llvmlite adds "-elf" to the triple on Windows.
    target = llvm.Target.from_triple(_TRIPLE)
    return target.create_target_machine(features=_FEATURES, opt=2, codemodel="default")


def _modules_of(libraries: Iterable[Any]) -> Iterable[Any]:
    """Numba's own helpers, such as `min`, come last: the linker takes only those that it needs."""
    for library in sorted(libraries, key=lambda library: not hasattr(library, "bitcode")):
        if hasattr(library, "bitcode"):
            yield from map(llvm.parse_bitcode, library.bitcode)
        else:
            yield library._get_module_for_linking().clone()


def _add_entry(entries: ir.Module, function: Function) -> Any:
    """Give a function plain arguments: i64 for `Int64`, and i32 for a number or an address."""
    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    kinds = tuple(
        types.int64 if hint in (int, bool, Int64) else from_dtype(dtype_of(hint))
        for hint in hints.values()
    )
    compiled = compile_unlinked(function, kinds)
    context, returned = compiled.target_context, compiled.signature.return_type
    plain = [_I64 if hint == Int64 else _I32 for hint in hints.values()]
    entry = ir.Function(entries, ir.FunctionType(_I32, plain), function.__name__)
    builder = ir.IRBuilder(entry.append_basic_block())
    arguments = [
        (builder.sext if kind == types.int64 else builder.inttoptr)(
            value, context.get_value_type(kind)
        )
        for value, kind in zip(entry.args, kinds, strict=True)
    ]
    callee = context.declare_function(entries, compiled.fndesc)
    _, result = context.call_conv.call_function(builder, callee, returned, kinds, arguments)
    if isinstance(returned, types.Record):
        builder.ret(builder.ptrtoint(result, _I32))
    else:
        builder.ret(context.cast(builder, result, returned, types.int32))
    return compiled.library


def _linked(object_code: bytes) -> bytes:
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "engine.o"), Path(folder, "engine.wasm")
        source.write_bytes(object_code)
        linker = [sys.executable, "-m", "ziglang", "wasm-ld", str(source), "-o", str(target)]
        memory = ["--stack-first", "-z", f"stack-size={_STACK_BYTES}"]
        flags = ["--no-entry", "--export-dynamic", "--strip-all", f"--initial-memory={OWN_BYTES}"]
        done = subprocess.run([*linker, *memory, *flags], capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"the linker failed: {done.stderr.strip()}")
        return target.read_bytes()
