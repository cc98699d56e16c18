macro_rules! configs {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../", env!("AWALE_CONFIGS"), "/", $name, ".toml")))),*]
    };
}

/// The configs that come with the library, as names and TOML. The first is the default.
pub(super) const BUILT_IN: &[(&str, &str)] =
    configs!["quick", "smoke", "sprint", "puct", "awale", "abapa", "awari"];
