"""Numba's compiler, changed so that a kernel and all that it calls are optimised together, once.

Left alone, Numba optimises every function with all its callees, and makes machine code for it, at
each level of calls. That is most of the time that compiling takes, and nothing runs that code.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites

from potion_envs.engine.indexing import UnsignedIndexes


class _Library(JITCodeLibrary):
    _linking_libraries: list[Any]

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _CalleeLibrary):
            known = set(self._linking_libraries)
            self._linking_libraries += [each for each in library.callees if each not in known]


class _CalleeLibrary(_Library):
    """A function's own code, which waits to be linked into a kernel."""

    bitcode: tuple[bytes, ...] = ()  # before any pass has fitted it to this processor

    def add_llvm_module(self, module: Any) -> None:
        self.bitcode += (module.as_bitcode(),)
        super().add_llvm_module(module)

    @property
    def callees(self) -> list[Any]:
        return list(dict.fromkeys(self._linking_libraries))

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


class KernelCompiler(Compiler):
    library_class: type[_Library] = _KernelLibrary
    own_flags: tuple[str, ...] = ()

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        # Set this late, as Numba compiles a callee again for each set of its callers' flags.
        for flag in self.own_flags:
            setattr(state.flags, flag, True)
        (passes,) = super().define_pipelines()
        passes.add_pass_after(UnsignedIndexes, NopythonRewrites)
        passes.finalize()
        return [passes]


class CalleeCompiler(KernelCompiler):
    library_class = _CalleeLibrary


class InlineCompiler(CalleeCompiler):
    own_flags = ("forceinline",)


class UnaliasedCompiler(CalleeCompiler):
    own_flags = ("noalias",)
