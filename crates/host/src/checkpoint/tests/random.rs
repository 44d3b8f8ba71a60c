use std::os::unix::fs::symlink;

use super::*;

/// Few names, so that files, links and folders keep taking each other's place.
fn scramble(it: &Fixture, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..5) {
        let names: Vec<_> = (0..random.usize(1..4)).map(|_| ["a", "a.b", "c"][random.usize(..3)]).collect();
        (1..=names.len()).for_each(|length| drop(fs::remove_file(it.path(&names[..length].join("/")))));
        let path = names.join("/");
        let _ = fs::remove_dir_all(it.path(&path));
        fs::create_dir_all(it.path(&path).parent().unwrap()).unwrap();
        match random.u8(..6) {
            0 => {}
            1 => symlink(["a", "c", ".."][random.usize(..3)], it.path(&path)).unwrap(),
            kind => {
                it.work.write(&path, random.u8(..3).to_string());
                it.set_mode(&path, if kind == 2 { 0o755 } else { 0o644 });
            }
        }
    }
}

#[test]
fn any_checkpoint_can_be_turned_into_any_other_and_a_second_call_changes_nothing() {
    let (it, mut random) = (Fixture::new(&[]), fastrand::Rng::with_seed(5));
    let mut trees = vec![it.take()];
    for round in 0..60 {
        scramble(&it, &mut random);
        let (now, other) = (it.take(), trees[random.usize(..trees.len())].clone());
        for (from, to) in [(&now, &other), (&now, &other), (&other, &now)] {
            it.apply(from, to).unwrap_or_else(|error| panic!("round {round}: {error}"));
            assert_eq!(it.take(), *to, "round {round}");
        }
        trees.push(now);
    }
    it.work.git(&["add", "--all"]);
    assert_eq!(it.take(), it.work.git(&["write-tree"]));
}
