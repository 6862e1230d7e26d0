//! Asks the cloud book over HTTP, as seldom as it can.

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ureq::http::Uri;
use ureq::tls::TlsConfig;

use super::{CloudReply, CloudRequest};
use crate::error::{Result, quoted, refuse};

const CACHED_REPLIES: usize = 256;
/// The server limits each address's rate, so each failure in a row doubles the pause after it.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// A longer limit would overflow the clock.
const LONGEST_TIME_LIMIT: Duration = Duration::from_secs(3600);

/// A blocking HTTP client for the cloud book, with a cache. Any thread may ask.
///
/// It follows no redirect, and honours the environment's proxy unless the server is on this machine.
pub struct CloudClient {
    agent: ureq::Agent,
    address: String,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// By URL, the oldest first.
    replies: VecDeque<(String, CloudReply)>,
    /// When the last question failed, and the pause that this earned.
    failure: Option<(Instant, Duration)>,
}

impl CloudClient {
    /// A client of the server at `address`, which is usually [`CloudRequest::ADDRESS`]. It sends nothing yet.
    ///
    /// # Errors
    /// If the address is not an `http` or `https` URL.
    pub fn new(address: &str) -> Result<Self> {
        let uri = address
            .trim()
            .parse::<Uri>()
            .ok()
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let Some(host) = uri.as_ref().and_then(Uri::host).filter(|host| !host.is_empty()) else {
            refuse!(
                InvalidOption,
                "the cloud book's address {} is not an http or https URL",
                quoted(address)
            );
        };
        let is_local = host == "localhost"
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, which public positions can do without"
        )]
        let crypto = rustls::crypto::ring::default_provider().into();
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
            .user_agent(concat!("chuhe/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0);
        Ok(Self { agent: config.build().into(), address: address.into(), memory: Mutex::default() })
    }

    /// The answer to a question, from the cache or else from the server. `time_limit` covers it all, from
    /// the name's look-up to the reply's last byte.
    ///
    /// # Errors
    /// If the server is slow, down or wrong. For a while after that, new questions fail at once.
    pub fn query(&self, request: &CloudRequest, time_limit: Duration) -> Result<CloudReply> {
        let url = request.url(&self.address);
        if let Some(reply) = self.memory.lock().recall(&url)? {
            return Ok(reply);
        }
        if time_limit.is_zero() {
            refuse!(CloudFailed, "there is no time to ask the cloud book");
        }
        let reply = self.fetch(&url, time_limit).and_then(|body| request.parse_reply(&body));
        self.memory.lock().note(url, &reply);
        reply
    }

    fn fetch(&self, url: &str, time_limit: Duration) -> Result<Vec<u8>> {
        let fetch = || {
            let limit = Some(time_limit.min(LONGEST_TIME_LIMIT));
            let (head, body) =
                self.agent.get(url).config().timeout_global(limit).build().call()?.into_parts();
            let mut bytes = Vec::new();
            if head.status == 200 {
                // One byte past the limit is enough to be refused.
                body.into_reader().take(CloudRequest::MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            }
            Ok::<_, ureq::Error>((head.status, bytes))
        };
        match fetch() {
            Ok((status, bytes)) if status == 200 => Ok(bytes),
            Ok((status, _)) => refuse!(CloudFailed, "the cloud book answered with HTTP status {status}"),
            Err(ureq::Error::Timeout(_)) => {
                refuse!(CloudFailed, "the cloud book did not answer within {} ms", time_limit.as_millis())
            }
            Err(cause) => refuse!(CloudFailed, "the cloud book cannot be reached: {cause}"),
        }
    }
}

impl Memory {
    /// The cached reply, or `None` if the server may be asked.
    fn recall(&self, url: &str) -> Result<Option<CloudReply>> {
        let cached = self.replies.iter().find(|(asked, _)| asked == url).map(|(_, reply)| reply.clone());
        match self.failure.and_then(|(time, pause)| pause.checked_sub(time.elapsed())) {
            Some(left) if cached.is_none() => {
                refuse!(
                    CloudFailed,
                    "the cloud book failed, and is left alone for another {} s",
                    left.as_secs() + 1
                )
            }
            _ => Ok(cached),
        }
    }

    fn note(&mut self, url: String, reply: &Result<CloudReply>) {
        let Ok(reply) = reply else {
            let pause = self.failure.map_or(FIRST_PAUSE, |(_, pause)| (2 * pause).min(LONGEST_PAUSE));
            self.failure = Some((Instant::now(), pause));
            return;
        };
        self.failure = None;
        if self.replies.len() == CACHED_REPLIES {
            self.replies.pop_front();
        }
        self.replies.push_back((url, reply.clone()));
    }
}

impl fmt::Debug for CloudClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CloudClient").field("address", &self.address).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Error, ErrorKind};

    #[test]
    fn pauses_double_up_to_a_limit_and_end_with_a_good_reply() {
        let (mut memory, failure) = (Memory::default(), Err(Error::new(ErrorKind::CloudFailed, "down")));
        let pauses = [(); 10].map(|()| {
            memory.note("url".into(), &failure);
            memory.failure.unwrap().1.as_secs()
        });
        assert_eq!(pauses, [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
        assert!(memory.recall("url").is_err());
        memory.note("url".into(), &Ok(CloudReply::Unknown));
        assert_eq!(memory.recall("another"), Ok(None));
    }

    #[test]
    fn the_cache_forgets_its_oldest_reply() {
        let mut memory = Memory::default();
        (0..=CACHED_REPLIES).for_each(|url| memory.note(url.to_string(), &Ok(CloudReply::Unknown)));
        assert_eq!((memory.recall("0"), memory.recall("1")), (Ok(None), Ok(Some(CloudReply::Unknown))));
    }
}
