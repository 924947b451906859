//! What a save takes from the machine: the time, random IDs, threads and a log. A port to a platform
//! where std has none of them replaces this module alone.

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
mod browser;
#[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
mod browser {
    /// With no browser to ask, wasm has no clock.
    pub(super) fn unix_time() -> std::time::Duration {
        std::time::Duration::ZERO
    }
}
#[cfg(feature = "file")]
mod pool;
#[cfg(feature = "file")]
mod services;

use std::time::SystemTime;

#[cfg(feature = "file")]
pub(crate) use {pool::*, services::*};

/// In a browser, std panics when asked for the time or the process.
const IS_BARE_WASM: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

pub(crate) fn now() -> SystemTime {
    if IS_BARE_WASM { SystemTime::UNIX_EPOCH + browser::unix_time() } else { SystemTime::now() }
}
