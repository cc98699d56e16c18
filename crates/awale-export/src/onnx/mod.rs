//! A model as an ONNX graph, from seed counts to a masked policy, a value and the forecast.

mod graph;
mod inputs;
mod lookahead;
mod proto;

use awale_env::{BOARD_LEN, ROW, Rules};
use awale_net::{Activation, Head, Model};
use prost::Message;

use self::graph::batch_of;
use self::proto::{Entry, Graph, OperatorSet};

/// Those of ONNX 1.8: old enough for every runtime in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// Finite, because a softmax over six infinities is NaN.
const ILLEGAL_LOGIT: f32 = -1e30;
const VALUE: &str = "-1 to 1, for the mover";

/// An ONNX file with the inputs `board` and `legal` and the outputs `policy` and `value`. A model
/// that forecasts also has `wdl` and `lead`.
pub fn onnx(model: &Model) -> Vec<u8> {
    let board = "Seeds in the mover's six pits in sowing order, the opponent's six, the mover's \
                 store and the opponent's";
    let mut graph = Graph {
        name: "awale".to_owned(),
        input: vec![
            batch_of("board", &[BOARD_LEN], board),
            batch_of("legal", &[ROW], "1 for a legal pit, else 0"),
        ],
        ..Graph::default()
    };
    let counts = inputs::counts(&mut graph);
    let active = inputs::encode(&mut graph, model.shape(), &counts);
    let outputs = run_layers(&mut graph, model, active);
    let [policy, value] =
        [Head::POLICY, Head::VALUE].map(|head| answer(&mut graph, head, &outputs));
    graph.give("policy", &[ROW], &policy, "Probabilities, 0 for illegal pits");
    if model.shape().has_forecast() {
        give_forecast(&mut graph, &counts, &outputs, &value);
    } else {
        graph.give("value", &[], &value, VALUE);
    }

    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "awale".to_owned(),
        producer_version: env!("CARGO_PKG_VERSION").to_owned(),
        graph,
        opset_import: vec![OperatorSet { domain: String::new(), version: OPSET }],
        metadata_props: metadata(model.rules()),
    };
    file.encode_to_vec()
}

fn run_layers(graph: &mut Graph, model: &Model, mut last: String) -> String {
    for (index, layer) in model.layers().iter().enumerate() {
        let name = |part| format!("layers.{index}.{part}");
        let shape = [layer.inputs(), layer.outputs()];
        let weight = graph.floats(&name("weight"), &shape, layer.weights());
        let bias = graph.floats(&name("bias"), &shape[1..], layer.biases());
        last = if index == 0 {
            let rows = graph.with("Gather", &[&weight, &last], &[("axis", 0)]);
            let slots = graph.indices(&[1], [1]);
            let sum = graph.with("ReduceSum", &[&rows, &slots], &[("keepdims", 0)]);
            graph.op("Add", &[&sum, &bias])
        } else {
            let input = graph.op("Relu", &[&last]);
            graph.op("Gemm", &[&input, &weight, &bias])
        };
    }
    last
}

/// A head's outputs after its activation.
fn answer(graph: &mut Graph, head: Head, outputs: &str) -> String {
    let own = graph.columns(outputs, head.outputs());
    match head.activation {
        Activation::Softmax => {
            let (is_legal, illegal) =
                (graph.by("Greater", "legal", 0.5), graph.number(ILLEGAL_LOGIT));
            let masked = graph.op("Where", &[&is_legal, &own, &illegal]);
            let (shares, zero) =
                (graph.with("Softmax", &[&masked], &[("axis", 1)]), graph.number(0.0));
            // A row with no legal move has equal shares, which this turns into zeros.
            graph.op("Where", &[&is_legal, &shares, &zero])
        }
        Activation::Tanh => graph.op("Tanh", &[&own]),
        Activation::Sigmoid => graph.op("Sigmoid", &[&own]),
        Activation::Seeds => graph.by("Mul", &own, Activation::SEEDS),
    }
}

/// The outputs `value`, `wdl` and `lead`, as `awale-net` reads them from the heads.
fn give_forecast(graph: &mut Graph, counts: &str, outputs: &str, value: &str) {
    let [lead, in_play] = inputs::score(graph, counts);
    let (margin, result) = (graph.op("Abs", &[&lead]), graph.op("Sign", &[&lead]));
    let is_decided = graph.op("Greater", &[&margin, &in_play]);
    let value = graph.op("Where", &[&is_decided, &result, value]);
    graph.give("value", &[], &value, VALUE);

    let [draw, gain] = [Head::DRAW, Head::GAIN].map(|head| answer(graph, head, outputs));
    let (one, sureness) = (graph.number(1.0), graph.op("Abs", &[&value]));
    let room = graph.op("Sub", &[&one, &sureness]);
    let draw = graph.op("Min", &[&draw, &room]);
    let decisive = graph.op("Sub", &[&one, &draw]);
    let [win, loss] = ["Add", "Sub"].map(|operator| {
        let twice = graph.op(operator, &[&decisive, &value]);
        graph.by("Mul", &twice, 0.5)
    });
    let wdl = graph.with("Concat", &[&win, &draw, &loss], &[("axis", 1)]);
    let wdl = graph.within(&wdl, 0.0, 1.0);
    graph.give("wdl", &[3], &wdl, "The mover's chances of a win, a draw and a loss");

    let (least, gain) = (graph.op("Neg", &[&in_play]), graph.op("Min", &[&gain, &in_play]));
    let gain = graph.op("Max", &[&gain, &least]);
    let lead = graph.op("Add", &[&lead, &gain]);
    graph.give("lead", &[], &lead, "The mover's expected final lead, in seeds");
}

/// The rules by name, and each option for a reader that does not know the presets.
fn metadata(rules: &Rules) -> Vec<Entry> {
    let name = Entry { key: "rules".to_owned(), value: rules.to_string() };
    let option = |(key, value)| Entry { key: format!("rules.{key}"), value };
    [name].into_iter().chain(rules.options().into_iter().map(option)).collect()
}
