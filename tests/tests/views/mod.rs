//! Views give what a decode gives, or an error.

mod files;
mod payloads;
