//! Serves the page at http://127.0.0.1:8000, and the Bevy example at /hollow. In examples/browser:
//!
//! ```sh
//! rustup target add wasm32-unknown-unknown
//! cargo build -p page -p hollow-page --target wasm32-unknown-unknown
//! cargo run
//! ```

fn main() -> Result<(), serve::Failure> {
    println!("{}", Box::leak(Box::new(serve::Site::bind()?)).serve(8000)?);
    loop {
        std::thread::park();
    }
}
