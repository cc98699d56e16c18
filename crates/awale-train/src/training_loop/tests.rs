use std::ops::ControlFlow::Continue;

use awale_arena::Contender;

use super::*;
use crate::{Row, Trainer};

#[test]
fn a_window_that_is_resumed_leaves_room_for_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let text = "iterations = 1\nnetwork.hidden = [8]\nself_play.games = 20\n\
                replay.max_samples = 500\nevaluation.every = 0";
    let config = Config::parse(text).unwrap();
    Trainer::start(config.clone(), folder.path()).unwrap().run(&Arc::default(), |_| ()).unwrap();

    let play = SelfPlay::with_options(*config.rules(), 0, None, &[]).unwrap();
    let rows = play.rows_of(&Contender::load("random").unwrap(), 0..20, |_| Continue(())).unwrap();
    let file = folder.path().join("games");
    std::fs::write(&file, Row::to_safetensors(&rows[..400], config.rules())).unwrap();

    let mut store = Store::reopen(folder.path()).unwrap().unwrap();
    assert_eq!(store.state.progress.window_samples, 500);
    store.state.config.settings.data = vec![file.display().to_string()];
    store.state.config.settings.games = 0;
    let work = Work::new(&store.state.config).unwrap();
    assert_eq!(work.load(&mut store).unwrap().replay.len(), 100);
}
