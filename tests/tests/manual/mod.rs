//! README.md and docs/: their examples run, and their links lead somewhere.

mod adopting;
mod cookbook;
mod gallery;
mod guide;
mod markdown;
mod pages;
mod readme;
mod saving;
mod testing;
