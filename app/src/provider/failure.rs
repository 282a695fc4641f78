//! Why a request failed, sorted by what may be done about it.

use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::Duration;

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// May be sent again, after the provider's wait if it named one.
    Passing {
        why: String,
        wait: Option<Duration>,
    },
    /// The request must shrink.
    Overflow(String),
    /// The model answered, but with nothing that can be run or kept.
    Unusable(String),
    Fatal(String),
}

impl Failure {
    pub fn passing(why: impl Into<String>) -> Self {
        Self::Passing { why: why.into(), wait: None }
    }

    pub fn of_response(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).map(str::trim);
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let why = format!("{status}: {}", json["error"]["message"].as_str().unwrap_or(body));
        let has = |marks: &[&str]| marks.iter().any(|mark| body.contains(mark));
        let too_long =
            ["prompt is too long", "context_length_exceeded", "maximum context length", "exceed_context_size_error"];
        let passes = match header("x-should-retry") {
            Some(advice) => advice == "true",
            None if has(&["enforced_spend_limit_reached", "insufficient_quota"]) => false,
            None => matches!(status, 408 | 409 | 429 | 500..),
        };
        match () {
            () if status == 413 || (status == 400 && has(&too_long)) => Self::Overflow(why),
            () if has(&["tool_use_failed"]) => Self::Unusable(why),
            () if passes => Self::Passing { why, wait: wait(header("retry-after-ms"), header("retry-after")) },
            () => Self::Fatal(why),
        }
    }

    /// An error that follows HTTP 200 has a type in place of a status.
    pub fn in_stream(error: &Value) -> Self {
        let named = match error["type"].as_str() {
            Some("invalid_request_error") => 400,
            Some("authentication_error") => 401,
            Some("billing_error") => 402,
            Some("permission_error") => 403,
            Some("not_found_error") => 404,
            _ => 500,
        };
        let status = error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(named);
        Self::of_response(status, &HeaderMap::new(), &serde_json::json!({"error": error}).to_string())
    }

    pub fn map_text(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Passing { why, wait } => Self::Passing { why: change(why), wait },
            Self::Overflow(why) => Self::Overflow(change(why)),
            Self::Unusable(why) => Self::Unusable(change(why)),
            Self::Fatal(why) => Self::Fatal(change(why)),
        }
    }
}

fn wait(milliseconds: Option<&str>, seconds_or_date: Option<&str>) -> Option<Duration> {
    let number = |text: Option<&str>, unit: f64| Duration::try_from_secs_f64(text?.parse::<f64>().ok()? * unit).ok();
    number(milliseconds, 0.001).or_else(|| number(seconds_or_date, 1.0)).or_else(|| {
        let date = chrono::DateTime::parse_from_rfc2822(seconds_or_date?).ok()?;
        (date.to_utc() - chrono::Utc::now()).to_std().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sort(status: u16, headers: &[(&'static str, &str)], body: &str) -> Failure {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        Failure::of_response(status, &headers, body)
    }

    #[test]
    fn only_what_the_providers_allow_is_retried() {
        for status in [408, 409, 429, 500, 529] {
            assert!(matches!(sort(status, &[], ""), Failure::Passing { wait: None, .. }));
            assert!(matches!(sort(status, &[("x-should-retry", "false")], ""), Failure::Fatal(_)));
        }
        for status in [301, 400, 401, 402, 403, 404] {
            assert!(matches!(sort(status, &[], ""), Failure::Fatal(_)));
        }
        let spent = r#"{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}"#;
        assert!(matches!(sort(429, &[], spent), Failure::Fatal(_)));
        assert!(matches!(sort(413, &[("retry-after", "9")], "rate_limit_exceeded"), Failure::Overflow(_)));
        assert!(matches!(sort(400, &[], "tool_use_failed"), Failure::Unusable(_)));
    }

    #[test]
    fn the_providers_wait_is_read_in_each_form() {
        let wait = |headers| match sort(429, headers, "") {
            Failure::Passing { wait, .. } => wait.map(|wait| wait.as_secs_f32()),
            other => panic!("{other:?}"),
        };
        assert_eq!(wait(&[("retry-after-ms", "250"), ("retry-after", "7")]), Some(0.25));
        assert_eq!(wait(&[("retry-after", "7")]), Some(7.0));
        assert_eq!(wait(&[("retry-after", "-1")]), None);
        assert!(wait(&[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]) > Some(1e8));
    }
}
