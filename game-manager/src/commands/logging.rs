//! What is logged, and where.

use tracing::{Level, Metadata};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

/// `usual` stands in for a `RUST_LOG` that is not set.
pub fn start(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static, usual: Level) {
    let wanted = EnvFilter::builder().with_default_directive(usual.into()).from_env_lossy();
    // Below warnings, libraries log whole messages, with any password or token that they hold.
    let is_safe = |line: &Metadata| line.target().starts_with("game_manager") || *line.level() <= Level::WARN;
    let output = fmt::layer().with_writer(writer).with_ansi(false).with_target(false);
    tracing_subscriber::registry().with(wanted).with(filter_fn(is_safe)).with(output).init();
}
