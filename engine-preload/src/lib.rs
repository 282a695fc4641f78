//! Loaded into a headless engine on Linux with `LD_PRELOAD`, in front of two functions of the C library. The simulation
//! cannot tell, and an engine that fails to load this only runs slower.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod pools;
mod server;
