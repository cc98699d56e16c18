//! Grids of Awale training runs, rated on one scale.
