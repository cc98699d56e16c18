use awale_env::{BOARD_LEN, Moves, Position, ROW, Side};
use awale_net::{Activation, Head};
use awale_search::Forecast;
use bytemuck::{Pod, Zeroable};

/// A position and what each head should learn of it. Its bytes are the same in memory, on disk and
/// between machines.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sample {
    board: [u8; BOARD_LEN],
    legal: u8,
    /// For each output, a little-endian `i16` of its [`STEPS`].
    targets: [[u8; 2]; Head::OUTPUTS],
}

/// What a stored 1 is worth in each output's target: as little as its range allows.
const STEPS: [f32; Head::OUTPUTS] = {
    let (mut steps, mut index) = ([1.0 / i16::MAX as f32; Head::OUTPUTS], 0);
    while index < Head::ALL.len() {
        if let Head { activation: Activation::Seeds, start, .. } = Head::ALL[index] {
            steps[start] = 1.0 / 128.0 / Activation::SEEDS;
        }
        index += 1;
    }
    steps
};

impl Sample {
    pub fn new(
        position: Position,
        legal: Moves,
        policy: [f32; ROW],
        value: f32,
        Forecast { draw, lead }: Forecast,
    ) -> Self {
        let mut targets = [0.0; Head::OUTPUTS];
        targets[Head::POLICY.outputs()].copy_from_slice(&policy);
        targets[Head::VALUE.start] = value;
        targets[Head::DRAW.start] = draw;
        targets[Head::GAIN.start] = (lead - position.lead() as f32) / Activation::SEEDS;
        let store = |output: usize| {
            let steps = targets[output] / STEPS[output];
            ((steps + 0.5f32.copysign(steps)) as i16).to_le_bytes()
        };
        Self { board: position.board(), legal: legal.bits(), targets: std::array::from_fn(store) }
    }

    /// Whether bytes from outside make a sample at all.
    pub fn is_valid(&self) -> bool {
        Position::from_board(self.board, Side::South).is_some()
    }

    pub fn position(&self) -> Position {
        Position::from_board(self.board, Side::South).expect("a valid sample")
    }

    pub fn legal(&self) -> Moves {
        Moves::from_bits(self.legal)
    }

    /// What each output should be, after its head's activation. Seeds are in the outputs' own unit.
    #[inline(always)]
    pub fn targets(&self) -> [f32; Head::OUTPUTS] {
        std::array::from_fn(|at| f32::from(i16::from_le_bytes(self.targets[at])) * STEPS[at])
    }
}

/// A sample in version 1 of the games' format. Only models without forecasts learn from those.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SampleV1 {
    board: [u8; BOARD_LEN],
    legal: u8,
    unused: u8,
    /// Shares of 65,535.
    policy: [[u8; 2]; ROW],
    value: [u8; 4],
}

impl SampleV1 {
    pub fn migrate(&self) -> Option<Sample> {
        let position = Position::from_board(self.board, Side::South)?;
        let policy = self.policy.map(|share| f32::from(u16::from_le_bytes(share)) / 65_535.0);
        let value = Some(f32::from_le_bytes(self.value)).filter(|value| value.abs() <= 1.0)?;
        let legal = Moves::from_bits(self.legal);
        Some(Sample::new(position, legal, policy, value, Forecast::default()))
    }
}
