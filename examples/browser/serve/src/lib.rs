//! Does what `wasm-bindgen --target web` and a static file server would, with nothing to install.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, thread};

use tiny_http::{Header, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

const BUILD: &str = "cargo build -p page -p hollow-page --target wasm32-unknown-unknown";

/// A failure of any kind.
pub type Failure = Box<dyn Error + Send + Sync>;

/// The pages' files: path, media type and bytes.
pub struct Site(Vec<(String, &'static str, Vec<u8>)>);

impl Site {
    /// Binds the debug build of each page, which must exist.
    pub fn bind() -> Result<Self, Failure> {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let target = env::var_os("CARGO_TARGET_DIR").map_or(here.join("../target"), PathBuf::from);
        let mut files = Vec::new();
        for (path, html, name) in [
            ("/", include_str!("../../page/index.html"), "page"),
            ("/hollow", include_str!("../../hollow/index.html"), "hollow_page"),
        ] {
            let wasm = target.join(format!("wasm32-unknown-unknown/debug/{name}.wasm"));
            if !wasm.exists() {
                return Err(format!("run `{BUILD}` first").into());
            }
            let mut bindgen = Bindgen::new();
            bindgen.input_path(wasm).web(true)?.omit_default_module_path(false);
            let mut output = bindgen.generate_output()?;
            files.push((path.into(), "text/html", html.into()));
            files.push((format!("/{name}.js"), "text/javascript", output.js().into()));
            files.push((
                format!("/{name}_bg.wasm"),
                "application/wasm",
                output.wasm_mut().emit_wasm(),
            ));
        }
        Ok(Self(files))
    }

    /// Serves it on 127.0.0.1 until the process ends, and returns its origin. Port 0 is any free one.
    pub fn serve(&'static self, port: u16) -> Result<String, Failure> {
        let server = Server::http(("127.0.0.1", port))?;
        let origin = format!("http://{}", server.server_addr());
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let response = match self.0.iter().find(|file| file.0 == request.url()) {
                    Some((_, media_type, bytes)) => Response::from_data(&bytes[..])
                        .with_header(Header::from_bytes("Content-Type", *media_type).unwrap()),
                    None => Response::from_data([]).with_status_code(404),
                };
                let _ = request.respond(response);
            }
        });
        Ok(origin)
    }
}
