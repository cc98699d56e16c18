//! Building a graph by doing arithmetic on its values.

use std::cell::RefCell;
use std::ops::{Add, Mul, Range, Sub};

use awale_env::ROW;

use super::proto::{self, Attribute, FLOAT, INT_ATTRIBUTE, INT64, Node, Tensor, ValueInfo};

#[derive(Default)]
pub struct Graph {
    pub parts: RefCell<proto::Graph>,
    /// The name of each value.
    names: RefCell<Vec<String>>,
}

/// An input, a constant, or what a node gives. Each operation on it adds a node to its graph.
#[derive(Clone, Copy)]
pub struct Value<'g> {
    pub graph: &'g Graph,
    index: usize,
}

/// A value, or a number that becomes one.
pub trait Operand<'g> {
    fn value(self, graph: &'g Graph) -> Value<'g>;
}

impl<'g> Operand<'g> for Value<'g> {
    fn value(self, _: &'g Graph) -> Self {
        self
    }
}

impl<'g> Operand<'g> for f32 {
    fn value(self, graph: &'g Graph) -> Value<'g> {
        graph.floats(&[], &[self])
    }
}

impl Graph {
    /// Any number of rows of floats, each of shape `row`.
    pub fn input(&self, name: &str, row: &[usize], meaning: &str) -> Value<'_> {
        self.parts.borrow_mut().input.push(ValueInfo::batch_of(name, row, meaning));
        self.named(|_| name.to_owned())
    }

    pub fn floats(&self, shape: &[usize], numbers: &[f32]) -> Value<'_> {
        self.constant(shape, FLOAT, numbers.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    pub fn integers(&self, numbers: impl IntoIterator<Item = i64>) -> Value<'_> {
        let bytes = Vec::from_iter(numbers.into_iter().flat_map(i64::to_le_bytes));
        self.constant(&[bytes.len() / size_of::<i64>()], INT64, bytes)
    }

    fn constant(&self, shape: &[usize], data_type: i32, raw_data: Vec<u8>) -> Value<'_> {
        let value = self.named(|index| format!("constant_{index}"));
        let dims = shape.iter().map(|&size| size as i64).collect();
        let tensor = Tensor { dims, data_type, name: value.name(), raw_data };
        self.parts.borrow_mut().initializer.push(tensor);
        value
    }

    pub fn node(&self, operator: &str, inputs: &[Value], attributes: &[(&str, i32)]) -> Value<'_> {
        let value = self.named(|index| format!("{operator}_{index}"));
        let attribute = |&(name, value): &(&str, i32)| Attribute {
            name: name.to_owned(),
            i: value.into(),
            r#type: INT_ATTRIBUTE,
        };
        self.parts.borrow_mut().node.push(Node {
            input: inputs.iter().map(|input| input.name()).collect(),
            output: vec![value.name()],
            name: value.name(),
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
        value
    }

    pub fn side_by_side(&self, matrices: &[Value]) -> Value<'_> {
        self.node("Concat", matrices, &[("axis", 1)])
    }

    fn named(&self, name_at: impl FnOnce(usize) -> String) -> Value<'_> {
        let mut names = self.names.borrow_mut();
        let index = names.len();
        names.push(name_at(index));
        Value { graph: self, index }
    }
}

impl<'g> Value<'g> {
    fn name(self) -> String {
        self.graph.names.borrow()[self.index].clone()
    }

    /// Makes this the graph's next output, whose rows have the shape `row`.
    pub fn output(self, name: &str, row: &[usize], meaning: &str) {
        self.in_rows_of(row);
        let mut parts = self.graph.parts.borrow_mut();
        parts.node.last_mut().expect("that node").output = vec![name.to_owned()];
        parts.output.push(ValueInfo::batch_of(name, row, meaning));
    }

    pub fn apply(self, operator: &str) -> Self {
        self.graph.node(operator, &[self], &[])
    }

    pub fn with(self, operator: &str, other: impl Operand<'g>) -> Self {
        self.graph.node(operator, &[self, other.value(self.graph)], &[])
    }

    pub fn cast(self, data_type: i32) -> Self {
        self.graph.node("Cast", &[self], &[("to", data_type)])
    }

    /// A comparison, as 1 or 0.
    pub fn is(self, operator: &str, number: f32) -> Self {
        self.with(operator, number).cast(FLOAT)
    }

    /// This where `condition` is true, and `other` elsewhere.
    pub fn only_if(self, condition: Self, other: impl Operand<'g>) -> Self {
        self.graph.node("Where", &[condition, self, other.value(self.graph)], &[])
    }

    /// 0 where `mask` is 1.
    pub fn unless(self, mask: Self) -> Self {
        self - self * mask
    }

    pub fn within(self, least: f32, most: f32) -> Self {
        self.graph.node("Clip", &[self, least.value(self.graph), most.value(self.graph)], &[])
    }

    /// The rows that some whole `numbers` name.
    pub fn rows(self, numbers: Self) -> Self {
        self.graph.node("Gather", &[self, numbers.cast(INT64)], &[("axis", 0)])
    }

    pub fn columns(self, columns: Range<usize>) -> Self {
        let columns = self.graph.integers(columns.map(|column| column as i64));
        self.graph.node("Gather", &[self, columns], &[("axis", 1)])
    }

    /// The same numbers in rows of another shape.
    pub fn in_rows_of(self, row: &[usize]) -> Self {
        let shape = [-1].into_iter().chain(row.iter().map(|&size| size as i64));
        self.with("Reshape", self.graph.integers(shape))
    }

    /// As one column.
    pub fn row_sums(self) -> Self {
        self.with("ReduceSum", self.graph.integers([1]))
    }

    /// The largest of each row of [`ROW`] columns.
    pub fn row_maxima(self) -> Self {
        let columns = Vec::from_iter((0..ROW).map(|column| self.columns(column..column + 1)));
        self.graph.node("Max", &columns, &[])
    }
}

impl<'g, T: Operand<'g>> Add<T> for Value<'g> {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.with("Add", other)
    }
}

impl<'g, T: Operand<'g>> Sub<T> for Value<'g> {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.with("Sub", other)
    }
}

impl<'g, T: Operand<'g>> Mul<T> for Value<'g> {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        self.with("Mul", other)
    }
}
