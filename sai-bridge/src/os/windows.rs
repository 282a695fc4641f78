//! The engine as a Windows process.

use std::ffi::{CStr, c_void};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};

/// A function of the engine's program, or null.
pub fn exported(name: &CStr) -> *const c_void {
    // SAFETY: a null name stands for the program itself, and a lookup with a valid C string has no other effect.
    let found = unsafe { GetProcAddress(GetModuleHandleW(std::ptr::null()), name.as_ptr().cast()) };
    found.map_or(std::ptr::null(), |function| function as *const c_void)
}

/// Windows keeps no account of a thread's wait for a core, so there is none to give way to.
pub enum ServerThread {}

impl ServerThread {
    pub fn find() -> Option<Self> {
        None
    }

    pub fn give_way(&mut self) {}
}
