//! Leads in seeds as values from -1 to 1, and back.

use awale_env::Rules;

/// An eighth of all seeds is worth tanh(1), about 0.76.
fn seeds_per_unit(rules: &Rules) -> f32 {
    f32::from(rules.total_seeds()) / 8.0
}

pub(crate) fn value_of_lead(lead: f32, rules: &Rules) -> f32 {
    (lead / seeds_per_unit(rules)).tanh()
}

/// Infinite for a value of -1 or 1.
pub(crate) fn lead_of_value(value: f32, rules: &Rules) -> f32 {
    seeds_per_unit(rules) * value.atanh()
}
