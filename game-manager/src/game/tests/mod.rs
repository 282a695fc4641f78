//! Tests of the game module without an engine.
