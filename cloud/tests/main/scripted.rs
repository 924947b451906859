//! The S3 remote against a server that answers from a script.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use savewright_cloud::{Credentials, Put, Remote, S3Remote, Synced, Tag};

use crate::contract::device;

#[derive(Clone)]
enum Act {
    Reply(u16, &'static str, String),
    /// Answers with the body of the last upload.
    Echo,
    HangUp,
    /// Sends less than it announces.
    CutShort,
    /// Waits for the client to give up.
    Stall,
}

fn error(status: u16, code: &str) -> Act {
    Act::Reply(
        status,
        "",
        format!("<Error><Code>{code}</Code><Message>No\x1b[2J.</Message></Error>"),
    )
}

fn ok(body: &str) -> Act {
    Act::Reply(200, "", body.into())
}

fn page(key: &str, token: &str) -> Act {
    ok(&format!(
        "<ListBucketResult xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">\
         <IsTruncated>{}</IsTruncated><NextContinuationToken>{token}</NextContinuationToken>\
         <Contents><Key>p/{key}</Key><ETag>&quot;t&quot;</ETag></Contents></ListBucketResult>",
        !token.is_empty()
    ))
}

/// A remote, and the heads of the requests that it sends.
fn serve(script: impl IntoIterator<Item = Act>) -> (S3Remote, Receiver<String>) {
    let (listener, (log, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let script = Vec::from_iter(script);
    // The listener stays open past the script, so that a request too many is seen.
    std::thread::spawn(move || -> io::Result<()> {
        let mut uploaded = Vec::new();
        for act in script.into_iter().chain(std::iter::repeat(Act::HangUp)) {
            let (mut stream, mut head) = (BufReader::new(listener.accept()?.0), String::new());
            while stream.read_line(&mut head)? > 2 {}
            if let Some((_, rest)) = head.split_once("content-length: ") {
                uploaded = vec![0; rest.lines().next().unwrap().parse().unwrap()];
                stream.read_exact(&mut uploaded)?;
            }
            let _ = log.send(head);
            let (status, headers, body, missing) = match &act {
                Act::Reply(status, headers, body) => (*status, *headers, body.as_bytes(), 0),
                Act::Echo => (200, "", &uploaded[..], 0),
                Act::CutShort => (200, "", &b"half"[..], 4),
                Act::HangUp => continue,
                Act::Stall => {
                    let _ = stream.read(&mut [0]);
                    continue;
                }
            };
            let len = body.len() + missing;
            let head = format!(
                "HTTP/1.1 {status} X\r\netag: \"t\"\r\nconnection: close\r\n{headers}content-length: {len}\r\n\r\n"
            );
            stream.get_mut().write_all(&[head.as_bytes(), body].concat())?;
        }
        Ok(())
    });
    let credentials = Credentials::new("key", "hidden-secret").with_token("hidden-token");
    let remote = S3Remote::new(&endpoint, "test", "saves", credentials).unwrap();
    (remote.with_prefix("/p/").with_retries(3, Duration::from_millis(1)), requests)
}

#[test]
fn passing_failures_are_retried() {
    let failures =
        [error(500, "InternalError"), error(503, "SlowDown"), error(400, "RequestTimeout")];
    for failure in failures.into_iter().chain([Act::HangUp, Act::CutShort]) {
        let (remote, _) = serve([failure, ok("whole")]);
        assert_eq!(remote.get("a", 99).unwrap().unwrap().bytes, b"whole");
    }
}

#[test]
fn retries_are_bounded_and_a_silent_server_times_out() {
    let (remote, requests) = serve(vec![error(503, "SlowDown"); 9]);
    assert_eq!(remote.list().unwrap_err().to_string(), "the server answered 503 SlowDown No[2J");
    assert_eq!(requests.try_iter().count(), 4);

    let remote = serve([Act::Stall]).0.with_retries(0, Duration::ZERO);
    let remote = remote.with_timeout(Duration::from_millis(100));
    let error = remote.list().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    assert!(!format!("{error} {error:?} {remote:?}").contains("hidden"));
}

#[test]
fn refusals_are_not_retried_and_are_no_missing_file() {
    for (status, code) in
        [(403, "InvalidAccessKeyId"), (404, "NoSuchBucket"), (301, "PermanentRedirect")]
    {
        let (remote, requests) =
            serve([Act::Reply(status, "location: /else\r\n", format!("<Code>{code}<"))]);
        assert!(remote.get("a", 99).unwrap_err().to_string().contains(code));
        assert_eq!(requests.try_iter().count(), 1);
    }
}

#[test]
fn a_denied_file_is_missing_only_if_a_listing_lacks_it() {
    let denied = error(403, "AccessDenied");
    assert_eq!(serve([denied.clone(), page("ab", "")]).0.get("a", 99).unwrap(), None);
    for listing in [page("a", ""), denied.clone()] {
        let (remote, requests) = serve([denied.clone(), listing]);
        assert!(remote.get("a", 99).unwrap_err().to_string().contains("AccessDenied"));
        assert_eq!(requests.try_iter().count(), 2);
    }
}

#[test]
fn expired_credentials_are_told_from_an_outage() {
    let error = serve([error(400, "ExpiredToken")]).0.list().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::PermissionDenied);
    assert!(error.to_string().ends_with("`set_credentials`"));
}

#[test]
fn an_upload_whose_reply_was_lost_is_recognised() {
    let conflict = error(409, "ConditionalRequestConflict");
    let (remote, requests) = serve([
        page("no notice of damage", ""),
        error(404, "NoSuchKey"),
        // The probe.
        error(412, "PreconditionFailed"),
        error(412, "PreconditionFailed"),
        Act::HangUp,
        conflict,
        error(412, "PreconditionFailed"),
        Act::Echo,
    ]);
    assert!(matches!(device(1).sync(&remote).unwrap(), Synced::Uploaded));
    let uploads: Vec<_> = requests
        .try_iter()
        .filter(|head| head.starts_with("PUT /saves/p/") && !head.contains("/probe"))
        .collect();
    assert!(uploads.len() == 3 && uploads.iter().all(|head| head.contains("if-none-match: *")));
}

#[test]
fn a_store_that_ignores_a_condition_gets_no_save() {
    let (refused, lacking) = (error(412, "PreconditionFailed"), error(501, "NotImplemented"));
    for script in [vec![ok(""), ok("")], vec![ok(""), refused.clone(), ok("")], vec![lacking]] {
        let (remote, requests) = serve(script);
        let error = remote.put("a.sav", b"save", None).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::Unsupported, "{error}");
        assert!(requests.try_iter().all(|head| head.starts_with("PUT /saves/p/savewright/probe?")));
    }
    let (remote, requests) = serve([ok(""), refused.clone(), refused, ok(""), ok("")]);
    for name in ["a.sav", "b.sav"] {
        assert_eq!(remote.put(name, b"save", None).unwrap(), Put::Stored(Tag("t".into())));
    }
    assert_eq!(requests.try_iter().count(), 5);
}

#[test]
fn a_probe_that_got_no_answer_is_made_again() {
    let refused = error(412, "PreconditionFailed");
    let (remote, requests) =
        serve([refused.clone(), error(403, "AccessDenied"), refused.clone(), refused, ok("")]);
    let error = remote.put("a.sav", b"save", None).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::PermissionDenied, "{error}");
    assert_eq!(remote.put("a.sav", b"save", None).unwrap(), Put::Stored(Tag("t".into())));
    assert_eq!(requests.try_iter().filter(|head| head.contains("/probe")).count(), 4);
}

#[test]
fn a_listing_follows_its_pages_but_not_for_ever() {
    let (remote, requests) = serve([page("a", "next"), ok("<ListBucket"), page("b", "")]);
    assert_eq!(remote.list().unwrap(), ["a", "b"].map(|name| (name.into(), Tag("t".into()))));
    assert!(requests.try_iter().last().unwrap().contains("continuation-token=next"));

    let (remote, _) = serve(vec![page("a", "same"); 9]);
    assert_eq!(remote.list().unwrap_err().to_string(), "the server's listing does not end");
}

#[test]
fn a_wrong_clock_signs_again_with_the_servers_time() {
    let refusal = Act::Reply(403, "date: Sat, 03 Feb 2001 04:05:06 GMT\r\n", String::new());
    let (remote, requests) = serve([refusal, ok("")]);
    assert!(remote.get("a", 9).unwrap().is_some());
    assert!(requests.try_iter().last().unwrap().contains("X-Amz-Date=20010203T04"));
}

#[test]
fn a_prefix_cannot_lead_out_of_the_bucket() {
    let (remote, requests) = serve([ok("")]);
    remote.with_prefix("a/../../b").get("c", 9).unwrap();
    assert!(requests.recv().unwrap().starts_with("GET /saves/a/%252e%252e/%252e%252e/b/c?"));
}

#[test]
fn an_endpoint_with_no_scheme_is_explained() {
    let error =
        S3Remote::new("127.0.0.1:1", "test", "saves", Credentials::new("a", "b")).unwrap_err();
    assert!(error.message().contains("an endpoint looks like"));
}
