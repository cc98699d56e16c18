//! `awale self-play`. The Python tests read its arrays.

mod common;

use common::Sandbox;

#[test]
fn the_file_depends_on_the_seed_and_not_on_the_threads() {
    let sandbox = Sandbox::new();
    sandbox.write_model("model.safetensors", "awari");
    let bytes = |more: &str| {
        let totals =
            sandbox.json(&format!("self-play model.safetensors --games 9 --out data {more}"));
        assert_eq!((&totals["games"], &totals["rules"]), (&9.into(), &"awari".into()));
        sandbox.read("data")
    };
    let first = bytes("--threads 1");
    assert!(first == bytes("--threads 3 --set search.simulations=10"));
    assert!(first != bytes("--seed 1") && first != bytes("--set OPENING_PLIES=0"));
    let puct = "--set algorithm=puct --set exploration=2";
    assert!(bytes(puct) != bytes(&format!("{puct} --set temperature=0")));
}

#[test]
fn a_bad_request_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write_model("model.safetensors", "awale");
    let kept = sandbox.read("model.safetensors");
    for (line, cause) in [
        ("model.safetensors --out model.safetensors", "model.safetensors"),
        ("builtin --out data.NPZ", "such as data.safetensors"),
        ("builtin --set temperature=0.5 --out data", "without search=puct"),
        ("builtin:search=puct --set value_scale=1 --out data", "without search=gumbel"),
        ("builtin --out missing/data", "a folder that exists"),
        ("greedy --set simulations=9 --out data", "does nothing"),
        ("builtin --games 0 --out data", "--games"),
        ("builtin --games 1000000000 --out data", "GB of memory"),
        ("builtin --set learner.reuse=2 --out data", "option of self-play"),
        ("builtin --set td_lambda --out data", "has no value"),
    ] {
        sandbox.refuses(&format!("self-play {line}"), cause);
    }
    assert!(kept == sandbox.read("model.safetensors"));
    assert!(!sandbox.path("data").exists());
}
