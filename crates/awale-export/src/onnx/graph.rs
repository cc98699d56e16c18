//! Building a graph one value at a time. Each method returns the name of the value that it adds.

use std::ops::Range;

use awale_env::ROW;

use super::proto::{
    Attribute, Dimension, FLOAT, Graph, INT_ATTRIBUTE, INT64, Node, Shape, Tensor, TensorType,
    Type, ValueInfo,
};

impl Graph {
    pub fn floats(&mut self, name: &str, shape: &[usize], numbers: &[f32]) -> String {
        self.constant(name, shape, FLOAT, numbers.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    pub fn table(&mut self, shape: &[usize], numbers: &[f32]) -> String {
        self.floats(&format!("constant_{}", self.initializer.len()), shape, numbers)
    }

    pub fn number(&mut self, number: f32) -> String {
        self.table(&[], &[number])
    }

    pub fn indices(&mut self, shape: &[usize], numbers: impl IntoIterator<Item = usize>) -> String {
        self.integers(shape, numbers.into_iter().map(|number| number as i64))
    }

    fn integers(&mut self, shape: &[usize], numbers: impl IntoIterator<Item = i64>) -> String {
        let bytes = numbers.into_iter().flat_map(i64::to_le_bytes).collect();
        self.constant(&format!("constant_{}", self.initializer.len()), shape, INT64, bytes)
    }

    fn constant(
        &mut self,
        name: &str,
        shape: &[usize],
        data_type: i32,
        raw_data: Vec<u8>,
    ) -> String {
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.initializer.push(Tensor { dims, data_type, name: name.to_owned(), raw_data });
        name.to_owned()
    }

    pub fn with(&mut self, operator: &str, inputs: &[&str], attributes: &[(&str, i32)]) -> String {
        let attribute = |&(name, value): &(&str, i32)| Attribute {
            name: name.to_owned(),
            i: value.into(),
            r#type: INT_ATTRIBUTE,
        };
        let name = format!("{operator}_{}", self.node.len());
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: vec![name.clone()],
            name: name.clone(),
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
        name
    }

    pub fn op(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.with(operator, inputs, &[])
    }

    /// Makes `value`, which has a column for each of `row` or one, the graph's next output.
    pub fn give(&mut self, name: &str, row: &[usize], value: &str, meaning: &str) {
        let shape = [-1].into_iter().chain(row.iter().map(|&size| size as i64));
        let shape = self.integers(&[1 + row.len()], shape);
        self.op("Reshape", &[value, &shape]);
        self.node.last_mut().expect("that node").output = vec![name.to_owned()];
        self.output.push(batch_of(name, row, meaning));
    }

    /// An operator with a number as its second input.
    pub fn by(&mut self, operator: &str, value: &str, number: f32) -> String {
        let number = self.number(number);
        self.op(operator, &[value, &number])
    }

    /// A comparison with a number, as 1 or 0.
    pub fn mask(&mut self, operator: &str, value: &str, number: f32) -> String {
        let holds = self.by(operator, value, number);
        self.with("Cast", &[&holds], &[("to", FLOAT)])
    }

    /// 0 where `mask` is 1.
    pub fn unless(&mut self, value: &str, mask: &str) -> String {
        let masked = self.op("Mul", &[value, mask]);
        self.op("Sub", &[value, &masked])
    }

    pub fn within(&mut self, value: &str, least: f32, most: f32) -> String {
        let [least, most] = [least, most].map(|bound| self.number(bound));
        self.op("Clip", &[value, &least, &most])
    }

    /// The rows of `table` that some whole numbers name.
    pub fn look_up(&mut self, table: &str, rows: &str) -> String {
        let rows = self.with("Cast", &[rows], &[("to", INT64)]);
        self.with("Gather", &[table, &rows], &[("axis", 0)])
    }

    pub fn columns(&mut self, matrix: &str, columns: Range<usize>) -> String {
        let columns = self.indices(&[columns.len()], columns);
        self.with("Gather", &[matrix, &columns], &[("axis", 1)])
    }

    /// The same numbers in rows of another `width`.
    pub fn rows_of(&mut self, value: &str, width: usize) -> String {
        let shape = self.integers(&[2], [-1, width as i64]);
        self.op("Reshape", &[value, &shape])
    }

    /// As one column.
    pub fn row_sums(&mut self, matrix: &str) -> String {
        let axis = self.indices(&[1], [1]);
        self.op("ReduceSum", &[matrix, &axis])
    }

    /// The largest of each row of [`ROW`] columns.
    pub fn row_maxima(&mut self, matrix: &str) -> String {
        let columns =
            Vec::from_iter((0..ROW).map(|column| self.columns(matrix, column..column + 1)));
        self.op("Max", &Vec::from_iter(columns.iter().map(String::as_str)))
    }
}

/// An input or output of floats: any number of rows, each of shape `row`.
pub fn batch_of(name: &str, row: &[usize], meaning: &str) -> ValueInfo {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".to_owned()) };
    let row = row.iter().map(|&size| Dimension { dim_value: Some(size as i64), dim_param: None });
    let shape = Shape { dim: [batch].into_iter().chain(row).collect() };
    ValueInfo {
        name: name.to_owned(),
        r#type: Type { tensor_type: TensorType { elem_type: FLOAT, shape } },
        doc_string: meaning.to_owned(),
    }
}
