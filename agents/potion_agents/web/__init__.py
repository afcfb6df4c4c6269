"""A folder that plays without Python: our kernels as WebAssembly, and a module to call them."""
