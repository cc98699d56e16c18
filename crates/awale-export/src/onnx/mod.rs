//! A model as an ONNX graph, from seed counts to a masked policy, a value and the forecast.

mod graph;
mod inputs;
mod lookahead;
mod proto;

use awale_env::{BOARD_LEN, ROW, Rules};
use awale_net::{Activation, Head, Model};
use prost::Message;

use self::graph::{Graph, Operand, Value};
use self::proto::{Entry, OperatorSet};

/// Those of ONNX 1.8: old enough for every runtime in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// Finite, because a softmax over six infinities is NaN.
const ILLEGAL_LOGIT: f32 = -1e30;
const VALUE: &str = "-1 to 1, for the mover";

/// An ONNX file with the inputs `board` and `legal` and the outputs `policy` and `value`. A model
/// that forecasts also has `wdl` and `lead`.
pub fn onnx(model: &Model) -> Vec<u8> {
    let meaning = "Seeds in the mover's six pits in sowing order, the opponent's six, the mover's \
                   store and the opponent's";
    let graph = Graph::default();
    let counts = inputs::counts(graph.input("board", &[BOARD_LEN], meaning));
    let is_legal = graph.input("legal", &[ROW], "1 for a legal pit, else 0").with("Greater", 0.5);
    let outputs = run_layers(model, inputs::encode(model.shape(), counts));
    let answer = |head: Head| activate(head.activation, outputs.columns(head.outputs()), is_legal);
    answer(Head::POLICY).output("policy", &[ROW], "Probabilities, 0 for illegal pits");
    if model.shape().has_forecast() {
        give_forecast(counts, [Head::VALUE, Head::DRAW, Head::GAIN].map(answer));
    } else {
        answer(Head::VALUE).output("value", &[], VALUE);
    }

    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "awale".to_owned(),
        producer_version: env!("CARGO_PKG_VERSION").to_owned(),
        graph: proto::Graph { name: "awale".to_owned(), ..graph.parts.into_inner() },
        opset_import: vec![OperatorSet { domain: String::new(), version: OPSET }],
        metadata_props: metadata(model.rules()),
    };
    file.encode_to_vec()
}

fn run_layers<'g>(model: &Model, active_inputs: Value<'g>) -> Value<'g> {
    let graph = active_inputs.graph;
    model.layers().iter().enumerate().fold(active_inputs, |last, (index, layer)| {
        let weight = graph.floats(&[layer.inputs(), layer.outputs()], layer.weights());
        let bias = graph.floats(&[layer.outputs()], layer.biases());
        if index > 0 {
            return graph.node("Gemm", &[last.apply("Relu"), weight, bias], &[]);
        }
        graph.node("ReduceSum", &[weight.rows(last), graph.integers([1])], &[("keepdims", 0)])
            + bias
    })
}

fn activate<'g>(activation: Activation, head: Value<'g>, is_legal: Value<'g>) -> Value<'g> {
    match activation {
        Activation::Softmax => {
            let logits = head.only_if(is_legal, ILLEGAL_LOGIT);
            // A row with no legal move has equal shares, which this turns into zeros.
            head.graph.node("Softmax", &[logits], &[("axis", 1)]).only_if(is_legal, 0.0)
        }
        Activation::Tanh => head.apply("Tanh"),
        Activation::Sigmoid => head.apply("Sigmoid"),
        Activation::Seeds => head * Activation::SEEDS,
    }
}

/// The outputs `value`, `wdl` and `lead`, as `awale-net` reads them from the heads.
fn give_forecast<'g>(counts: Value<'g>, [value, draw, gain]: [Value<'g>; 3]) {
    let lead = counts.columns(2 * ROW..2 * ROW + 1) - counts.columns(2 * ROW + 1..BOARD_LEN);
    let in_play = counts.columns(0..2 * ROW).row_sums();
    let is_decided = lead.apply("Abs").with("Greater", in_play);
    let value = lead.apply("Sign").only_if(is_decided, value);
    value.output("value", &[], VALUE);

    let one = 1.0.value(counts.graph);
    let draw = draw.with("Min", one - value.apply("Abs"));
    let [win, loss] = [(one - draw + value) * 0.5, (one - draw - value) * 0.5];
    let wdl = counts.graph.side_by_side(&[win, draw, loss]).within(0.0, 1.0);
    wdl.output("wdl", &[3], "The mover's chances of a win, a draw and a loss");

    let gain = gain.with("Min", in_play).with("Max", in_play.apply("Neg"));
    (lead + gain).output("lead", &[], "The mover's expected final lead, in seeds");
}

/// The rules by name, and each option for a reader that does not know the presets.
fn metadata(rules: &Rules) -> Vec<Entry> {
    let name = Entry { key: "rules".to_owned(), value: rules.to_string() };
    let option = |(key, value)| Entry { key: format!("rules.{key}"), value };
    [name].into_iter().chain(rules.options().into_iter().map(option)).collect()
}
