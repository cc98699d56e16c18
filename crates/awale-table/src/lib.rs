//! Endgame tables for Awale: solve, store and probe.
