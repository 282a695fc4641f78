//! The engine as a Linux process.

use std::ffi::{CStr, c_void};

/// A function of the engine's program, or null.
pub fn exported(name: &CStr) -> *const c_void {
    // SAFETY: a lookup with a valid C string has no other effect.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}

/// Has the engine's own server read its queue now. It is there if `engine-preload` has been loaded.
pub fn server_runner() -> Option<extern "C" fn()> {
    // SAFETY: that library gives the function this type, and null is `None`.
    unsafe { std::mem::transmute(exported(c"zk_run_server")) }
}
