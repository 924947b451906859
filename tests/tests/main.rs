//! Savewright from end to end, as a game uses it.

mod api;
mod autosave;
mod branches;
mod csharp;
mod generated;
mod golden;
mod hostile;
mod interpreter;
mod layout;
mod manual;
mod protobuf;
mod store;
mod sync;
mod table;
#[path = "../../examples/two-years/story.rs"]
mod two_years;
mod views;
