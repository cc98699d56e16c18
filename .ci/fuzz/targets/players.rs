//! Players' names, the lines that a GUI sends our engine, and those that an engine sends us.

#![no_main]

use awale_arena::{Contender, Info, PlayerSpec, serve_uci};
use awale_env::{Game, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // A player is never loaded here, because `uci:cmd=` would run any command.
    if let Ok(player) = text.parse::<PlayerSpec>() {
        assert_eq!(player.to_string(), text);
        assert!(player.path().is_none_or(|path| player.files()[0].starts_with(path)));
    }
    from_a_gui(bytes, &text);
    from_an_engine(&text);
});

fn from_a_gui(bytes: &[u8], text: &str) {
    let mut output = Vec::new();
    serve_uci(&Contender::load("greedy").unwrap(), Rules::ABAPA, 0, bytes, &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.lines().all(|line| !line.trim().is_empty()), "{output}");

    let lines = text.lines().take_while(|line| !line.to_lowercase().contains("quit"));
    let asked = lines.filter(|line| line.split_whitespace().next() == Some("go")).count();
    assert!(output.lines().filter(|line| line.starts_with("bestmove ")).count() >= asked);
}

fn from_an_engine(text: &str) {
    let (mut info, mut game) = (Info::default(), Game::new(Rules::ABAPA));
    text.lines().for_each(|line| info.read(&line.split_whitespace().collect::<Vec<_>>()));
    let analysis = info.analysis(&game, Some('F')).unwrap();
    assert!(analysis.value.is_none_or(|value| value.abs() <= 1.0));
    analysis.line.iter().for_each(|&pit| game.play(pit).unwrap());
}
