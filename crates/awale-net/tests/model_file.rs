//! The model file: it repeats exactly, old ones open, and damage never goes unseen.

use awale_env::Rules;
use awale_env::random::stream;
use awale_net::{Head, Layer, Model, Network, Shape};
use awale_search::Evaluator;
use rand::RngExt;

const VERSION_1: &[u8] = include_bytes!("data/model-v1.safetensors");
const VERSION_2: &[u8] = include_bytes!("data/model-v2.safetensors");

fn replace(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
}

#[test]
fn a_model_survives_its_file_and_repeats_exactly() {
    let rules: Rules = "abapa:seeds_per_pit=8,cycle=split".parse().unwrap();
    let model = Model::random(rules, &[5, 3, 9], &mut stream(0, &[])).unwrap();
    let reread = Model::from_bytes(&model.to_bytes()).unwrap();
    assert_eq!((&reread, reread.to_bytes()), (&model, model.to_bytes()));
    assert_eq!((reread.hidden(), reread.shape().encoding().buckets()), (vec![5, 3, 9], 50));
}

#[test]
fn a_version_1_file_opens_and_evaluates_as_it_did() {
    let model = Model::from_bytes(VERSION_1).unwrap();
    assert_eq!(model.rules().to_string(), "awari:seeds_per_pit=1");
    let evaluation = Network::new(&model).evaluate(model.rules().start());
    let outputs = evaluation.logits.into_iter().chain([evaluation.value]);
    let expected: [f32; 7] =
        [-0.126148, 0.048076, 1.283915, -0.381926, -0.084100, -0.191924, -0.331660];
    assert!(outputs.zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{evaluation:?}");
    assert!(evaluation.forecast.is_none() && model.to_bytes() == VERSION_1);
}

#[test]
fn a_version_2_file_opens_and_evaluates_as_it_did() {
    let model = Model::from_bytes(VERSION_2).unwrap();
    assert_eq!(*model.shape(), Shape::new("awari:seeds_per_pit=1".parse().unwrap(), &[2]));
    let evaluation = Network::new(&model).evaluate(model.rules().start());
    let forecast = evaluation.forecast.unwrap();
    let outputs = [evaluation.logits[0], evaluation.value, forecast.draw, forecast.lead];
    let expected: [f32; 4] = [-0.009434, -0.006339, 0.497835, -0.075901];
    assert!(outputs.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{evaluation:?}");
    assert!(model.to_bytes() == VERSION_2);
}

#[test]
fn no_cut_and_no_flipped_bit_gives_another_model() {
    for (file, at) in [VERSION_1, VERSION_2]
        .into_iter()
        .flat_map(|file| (0..file.len()).map(move |at| (file, at)))
    {
        let whole = Model::from_bytes(file).unwrap();
        assert!(Model::from_bytes(&file[..at]).is_err(), "cut at {at}");
        for bit in 0..8 {
            let mut bytes = file.to_vec();
            bytes[at] ^= 1 << bit;
            assert!(Model::from_bytes(&bytes).ok().is_none_or(|model| model == whole), "{at}");
        }
    }
}

#[test]
fn no_change_to_the_numbers_of_the_header_gives_another_model() {
    let (whole, rng) = (Model::from_bytes(VERSION_2).unwrap(), &mut stream(0, &[]));
    let (length, rest) = VERSION_2.split_first_chunk().unwrap();
    let (header, tensors) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let numbers = ["", "0", "-1", "7", "2048", "4294967296", "18446744073709551615", "1,1"];
    for _ in 0..3000 {
        let mut header = header.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let digits: Vec<_> =
                (0..header.len()).filter(|&at| header[at].is_ascii_digit()).collect();
            let at = digits[rng.random_range(0..digits.len())];
            header.splice(at..=at, numbers[rng.random_range(0..numbers.len())].bytes());
        }
        let bytes = [&(header.len() as u64).to_le_bytes(), &header[..], tensors].concat();
        assert!(Model::from_bytes(&bytes).ok().is_none_or(|model| model == whole));
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.safetensors");
    for (bytes, fault) in [
        (VERSION_1[..900].to_vec(), "cut short"),
        (replace(VERSION_1, "awari", "abapa"), "checksum does not match"),
        (replace(VERSION_1, r#"version\":1"#, r#"version\":7"#), "format version is 7"),
        (replace(VERSION_1, r#""awale""#, r#""other""#), "not an Awale model"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let error = Model::load(&path).unwrap_err().to_string();
        assert!(error.contains("bad.safetensors") && error.contains(fault), "{error}");
    }
}

#[test]
fn layers_must_fit_and_be_finite() {
    let layer = |inputs, outputs, x| Layer::new(vec![x; inputs * outputs], vec![0.0; outputs]);
    for (layers, fault) in [
        (vec![], "it must have 2 layers"),
        (vec![layer(364, 4, 0.0), layer(5, 7, 0.0)], "layer 1 must have 4 inputs and 7 outputs"),
        (
            vec![layer(364, 4, f32::NAN), layer(4, 7, 0.0)],
            "layer 0 has a weight that is not finite",
        ),
    ] {
        let shape = Shape { lookahead: 0, heads: Head::MAIN, ..Shape::new(Rules::AWALE, &[4]) };
        assert_eq!(Model::new(shape, layers).unwrap_err().to_string(), fault);
    }
}

#[test]
fn a_shape_that_cannot_be_is_named() {
    let shape = |hidden| Shape::new(Rules::AWALE, hidden);
    for (shape, fault) in [
        (shape(&[]), "a network has 1 to 8 hidden layers, not 0"),
        (Shape { lookahead: 5, ..shape(&[4]) }, "a lookahead has 0 to 4 plies, not 5"),
    ] {
        assert_eq!(shape.layers().unwrap_err().to_string(), fault);
    }
}
