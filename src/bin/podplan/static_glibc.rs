//! What the command of the Linux archive needs, which has the C library linked in.

use std::ffi::{c_char, c_int};

/// Keeps glibc to its built-in ways of finding hosts and users. It would otherwise load the plugins that
/// `/etc/nsswitch.conf` names, which are made for the machine's own glibc and can crash another.
#[allow(unsafe_code, reason = "only a call into C can set this")]
pub fn avoid_plugins() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both are static C strings, and no other thread runs yet.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}
