//! Spring clears a gigabyte of static pools at its start, and goes on to use a few megabytes of them. Pages that are
//! handed back to the kernel read as zeros too, and take no memory until they are written.

use std::ffi::{c_int, c_void};
use std::ops::Range;

const LARGE: usize = 1 << 20;
/// A multiple of every page size.
const BLOCK: usize = 1 << 16;

unsafe extern "C" {
    /// The C library's `memset` under another name.
    fn __memset_chk(start: *mut c_void, byte: c_int, length: usize, room: usize) -> *mut c_void;
}

unsafe fn real_memset(start: *mut c_void, byte: c_int, length: usize) -> *mut c_void {
    // The compiler would turn a plain call into one of `memset`, which is ours.
    static FUNCTION: unsafe extern "C" fn(*mut c_void, c_int, usize, usize) -> *mut c_void = __memset_chk;
    // SAFETY: the caller's promise, as for `memset`.
    unsafe { (&raw const FUNCTION).read_volatile()(start, byte, length, length) }
}

/// # Safety
/// As for `memset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memset(start: *mut c_void, byte: c_int, length: usize) -> *mut c_void {
    // SAFETY: the caller's promise.
    unsafe {
        if length >= LARGE && byte == 0 {
            return clear(start, length);
        }
        real_memset(start, byte, length)
    }
}

#[cold]
#[inline(never)]
unsafe extern "C" fn clear(start: *mut c_void, length: usize) -> *mut c_void {
    let (from, to, statics) = (start.addr(), start.addr() + length, zeroed_statics());
    let blocks = from.next_multiple_of(BLOCK)..to / BLOCK * BLOCK;
    // SAFETY: every range lies within the caller's. Only the program's zeroed statics are given back, since they are
    // known to be private and to have no file behind them.
    unsafe {
        let fill = |part: Range<usize>| real_memset(start.with_addr(part.start), 0, part.len());
        let is_static = statics.start <= from && to <= statics.end;
        if is_static && libc::madvise(start.with_addr(blocks.start), blocks.len(), libc::MADV_DONTNEED) == 0 {
            fill(blocks.end..to);
            fill(from..blocks.start)
        } else {
            fill(from..to)
        }
    }
}

/// The addresses of the program's `.bss`.
fn zeroed_statics() -> Range<usize> {
    /// The program is the first object, and a result other than 0 ends the walk.
    unsafe extern "C" fn first(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid object with that many headers, and `found` is our range.
        let (object, found) = unsafe { (&*object, &mut *found.cast::<Range<usize>>()) };
        // SAFETY: as above.
        let segments = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let loaded = segments.iter().filter(|segment| segment.p_type == libc::PT_LOAD);
        if let Some(segment) = loaded.max_by_key(|segment| segment.p_memsz - segment.p_filesz) {
            let start = object.dlpi_addr + segment.p_vaddr;
            *found = (start + segment.p_filesz) as usize..(start + segment.p_memsz) as usize;
        }
        1
    }
    let mut found = 0..0;
    // SAFETY: the range outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(first), (&raw mut found).cast()) };
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    const SIZE: usize = 4 * LARGE;
    static mut POOL: [u8; SIZE] = [0; SIZE];

    fn clear_all_but_the_ends(bytes: &mut [u8]) {
        bytes.fill(7);
        // SAFETY: it is within the slice.
        unsafe { black_box(memset as unsafe extern "C" fn(_, _, _) -> _)(bytes[3..].as_mut_ptr().cast(), 0, SIZE - 8) };
    }

    fn is_cleared(bytes: &[u8]) -> bool {
        bytes.iter().enumerate().all(|(index, &byte)| byte == if (3..SIZE - 5).contains(&index) { 0 } else { 7 })
    }

    fn is_in_memory(byte: &u8) -> bool {
        let (address, mut state) = (std::ptr::from_ref(byte), 0);
        // SAFETY: one page gives one byte.
        let failed = unsafe { libc::mincore(address.map_addr(|at| at / BLOCK * BLOCK) as _, 1, &mut state) };
        failed == 0 && state & 1 == 1
    }

    #[test]
    fn exactly_the_bytes_asked_for_are_cleared_and_only_a_static_pool_is_given_back() {
        // SAFETY: no other test uses it.
        let pool = unsafe { std::slice::from_raw_parts_mut((&raw mut POOL).cast::<u8>(), SIZE) };
        for (bytes, is_kept) in [(pool, false), (&mut vec![0; SIZE][..], true)] {
            clear_all_but_the_ends(bytes);
            assert_eq!(is_in_memory(&bytes[SIZE / 2]), is_kept);
            assert!(is_cleared(bytes));
        }
    }
}
