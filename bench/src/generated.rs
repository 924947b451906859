//! What the build script generated.

macro_rules! generated {
    ($($(#[$attribute:meta])* $name:ident)*) => {$(
        $(#[$attribute])*
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    )*};
}

generated!(v1 v2 v3 v22 v23 v24 views chests #[cfg(real)] real);
