//! Self-contained HTML reports of Awale training runs.
