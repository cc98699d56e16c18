//! The environment against published examples, real games and a plain seed-by-seed version.

mod batch;
mod known_cases;
mod lookahead;
mod notation;
mod parsers;
mod plain;
mod properties;
mod records;
