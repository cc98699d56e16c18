//! How often a player keeps the result that perfect play would.
