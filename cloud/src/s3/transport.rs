//! Signs and sends a request, within time-outs, and repeats it where that may help.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use rusty_s3::S3Action;
use ureq::http::{Request, Response};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use super::reply::{Failure, Reply};

const SIGNATURE_LIFE: Duration = Duration::from_secs(15 * 60);
/// Bounds a transfer that trickles, and so never times out.
const MAX_REQUEST_TIME: Duration = Duration::from_secs(30 * 60);
const MAX_PAUSE: Duration = Duration::from_secs(20);
const MAX_ERROR_LEN: usize = 64 << 10;
/// A refusal is blamed on the clock where that was wrong by more seconds than this.
const CLOCK_TOLERANCE: u64 = 60;

#[derive(Debug)]
pub(super) struct Transport {
    agent: Agent,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
    pub(super) first_pause: Duration,
    /// How many seconds the server's clock is ahead of ours. A signature holds the time, and a
    /// player's clock may be anywhere.
    skew: AtomicI64,
}

impl Transport {
    pub(super) fn new() -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(MAX_REQUEST_TIME));
        Self {
            agent: config.build().new_agent(),
            timeout: Duration::from_secs(15),
            retries: 3,
            first_pause: Duration::from_millis(250),
            skew: AtomicI64::new(0),
        }
    }

    /// Sends a request until `read` accepts the reply, or a failure is final. Of a successful reply,
    /// `read` gets at most one byte more than `limit`.
    pub(super) fn send<'a, A: S3Action<'a>, R>(
        &self,
        mut action: A,
        headers: &[(&'static str, &str)],
        body: &[u8],
        limit: usize,
        read: impl Fn(Reply) -> Result<R, Failure>,
    ) -> io::Result<R> {
        for (name, value) in headers {
            action.headers_mut().insert(*name, (*value).to_owned());
        }
        let (mut retries, mut may_blame_clock) = (0, true);
        loop {
            let skew = self.skew.load(Ordering::Relaxed);
            let time = Timestamp::from_second(Timestamp::now().as_second().saturating_add(skew));
            let url = action.sign_with_time(SIGNATURE_LIFE, &time.map_err(io::Error::other)?);
            let request = Request::builder().method(A::METHOD.to_str()).uri(url.as_str());
            let request =
                headers.iter().fold(request, |all, (name, value)| all.header(*name, *value));
            let host = url.host_str().unwrap_or_default();
            let reply =
                self.exchange(request, body, limit).map_err(|cause| unanswered(host, cause));
            let is_refused = reply.as_ref().is_ok_and(|reply| matches!(reply.status, 400 | 403));
            let Failure { error, is_transient } = match reply.and_then(&read) {
                Ok(result) => return Ok(result),
                Err(failure) => failure,
            };
            let was_skewed = self.skew.load(Ordering::Relaxed).abs_diff(skew) > CLOCK_TOLERANCE;
            if is_refused && was_skewed && std::mem::take(&mut may_blame_clock) {
                continue;
            }
            if !is_transient || retries == self.retries {
                return Err(error);
            }
            std::thread::sleep(self.pause(retries));
            retries += 1;
        }
    }

    fn exchange(
        &self,
        request: ureq::http::request::Builder,
        body: &[u8],
        limit: usize,
    ) -> Result<Reply, ureq::Error> {
        let response =
            if body.is_empty() && request.method_ref().is_some_and(|method| method == "GET") {
                self.run(request.body(())?)?
            } else {
                self.run(request.body(body)?)?
            };
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let time = header("date").map(|date| DateTimeParser::new().parse_timestamp(date));
        if let Some(Ok(time)) = time {
            self.skew.store(time.as_second() - Timestamp::now().as_second(), Ordering::Relaxed);
        }
        let (status, etag, mut body) = (response.status().as_u16(), header("etag"), Vec::new());
        let limit = if status == 200 { limit } else { MAX_ERROR_LEN };
        let mut reader = response.into_body().into_reader().take((limit as u64).saturating_add(1));
        reader.read_to_end(&mut body)?;
        Ok(Reply { status, etag, body })
    }

    fn run(&self, request: Request<impl ureq::AsSendBody>) -> Result<Response<Body>, ureq::Error> {
        let timeout = Some(self.timeout.min(MAX_REQUEST_TIME));
        let request = self.agent.configure_request(request);
        let request = request.timeout_resolve(timeout).timeout_connect(timeout);
        self.agent.run(request.timeout_per_read(timeout).timeout_per_write(timeout).build())
    }

    /// Returns how long to wait before a retry. It is partly random, so that devices which failed
    /// together do not return together.
    fn pause(&self, retries: u32) -> Duration {
        let longest = self.first_pause.saturating_mul(1 << retries.min(20)).min(MAX_PAUSE);
        longest / 2 + longest / 2048 * (RandomState::new().hash_one(retries) % 1024) as u32
    }
}

/// Describes a request that got no reply. It names the host and never the URL, which holds the
/// signature and the session token.
fn unanswered(host: &str, cause: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, Http, Io, Rustls, Timeout, Tls};
    let (kind, is_transient) = match &cause {
        Timeout(_) => (ErrorKind::TimedOut, true),
        // A certificate that is refused arrives as invalid data.
        Io(cause) => (cause.kind(), cause.kind() != ErrorKind::InvalidData),
        Tls(_) | Rustls(_) => (ErrorKind::InvalidData, false),
        BadUri(_) | Http(_) => {
            return Failure::new(ErrorKind::InvalidInput, "the request is not valid HTTP", false);
        }
        _ => (ErrorKind::Other, true),
    };
    Failure::new(kind, &format!("no answer from {host} ({cause})"), is_transient)
}
