/// The configs that the binary carries, as names and TOML.
pub const BUILT_IN_CONFIGS: &[(&str, &str)] = &[
    ("quick", include_str!("../../../configs/quick.toml")),
    ("smoke", include_str!("../../../configs/smoke.toml")),
    ("sprint", include_str!("../../../configs/sprint.toml")),
    ("puct", include_str!("../../../configs/puct.toml")),
    ("awale", include_str!("../../../configs/awale.toml")),
    ("abapa", include_str!("../../../configs/abapa.toml")),
    ("awari", include_str!("../../../configs/awari.toml")),
];
