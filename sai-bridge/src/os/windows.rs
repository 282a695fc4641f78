//! The engine as a Windows process.

use std::ffi::{CStr, c_void};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};

/// A function of the engine's program, or null.
pub fn exported(name: &CStr) -> *const c_void {
    // SAFETY: a null name stands for the program itself, and a lookup with a valid C string has no other effect.
    let found = unsafe { GetProcAddress(GetModuleHandleW(std::ptr::null()), name.as_ptr().cast()) };
    found.map_or(std::ptr::null(), |function| function as *const c_void)
}

/// Nothing is preloaded on Windows, so the engine's server reads its queue in its own time.
pub fn server_runner() -> Option<extern "C" fn()> {
    None
}
