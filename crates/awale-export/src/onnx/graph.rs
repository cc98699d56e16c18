//! Building a graph one value at a time. Each method returns the name of the value that it adds.

use super::proto::{
    Attribute, Dimension, FLOAT, Graph, INT_ATTRIBUTE, INT64, Node, Shape, Tensor, TensorType,
    Type, ValueInfo,
};

impl Graph {
    pub fn floats(&mut self, name: &str, shape: &[usize], numbers: &[f32]) -> String {
        self.constant(name, shape, FLOAT, numbers.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    pub fn indices(
        &mut self,
        name: &str,
        shape: &[usize],
        numbers: impl IntoIterator<Item = usize>,
    ) -> String {
        let bytes = numbers.into_iter().flat_map(|x| (x as i64).to_le_bytes());
        self.constant(name, shape, INT64, bytes.collect())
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

    pub fn apply(
        &mut self,
        name: &str,
        operator: &str,
        inputs: &[&str],
        attributes: &[(&str, i32)],
    ) -> String {
        let attribute = |&(name, value): &(&str, i32)| Attribute {
            name: name.to_owned(),
            i: value.into(),
            r#type: INT_ATTRIBUTE,
        };
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: vec![name.to_owned()],
            name: format!("{operator}:{name}"),
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
        name.to_owned()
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
