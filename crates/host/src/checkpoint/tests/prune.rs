use std::time::{Duration, SystemTime};

use super::*;

const DAY: Duration = Duration::from_secs(86_400);

/// Four checkpoints, from 4 days old to 1. Each has 1,000 bytes of its own.
fn history() -> (Fixture, Vec<String>) {
    let it = Fixture::new(&[("shared/a", "shared")]);
    let take = |days: u32| {
        it.work.write("own", days.to_string().repeat(1000));
        let tree = it.take();
        let mark = fs::File::open(it.checkpoints.storage.mark_of(tree.parse().unwrap())).unwrap();
        mark.set_modified(SystemTime::now() - DAY * days).unwrap();
        tree
    };
    let trees = [4, 3, 2, 1].map(take).to_vec();
    (it, trees)
}

fn whole(it: &Fixture, trees: &[String]) -> Vec<bool> {
    let is_whole = |tree: &String| match it.checkpoints.changes(EMPTY, tree, None) {
        Err(CheckpointError::Pruned(name)) => name != *tree,
        changes => changes.unwrap().len() == 2,
    };
    trees.iter().map(is_whole).collect()
}

#[test]
fn old_checkpoints_go_with_their_content_unless_they_are_to_be_kept() {
    let (it, trees) = history();
    it.checkpoints.prune(&trees[..1], DAY * 3 / 2, u64::MAX).unwrap();
    assert_eq!(whole(&it, &trees), [true, false, false, true]);
    let objects = it.private_git(&["cat-file", "--batch-all-objects", "--batch-check=%(objectsize)"]);
    assert_eq!(objects.lines().filter(|size| *size == "1000").count(), 2);
    it.private_git(&["fsck", "--full", &trees[0], &trees[3]]);
}

#[test]
fn over_the_size_the_oldest_go_first() {
    let (it, trees) = history();
    it.checkpoints.prune(&[], DAY * 10, 2500).unwrap();
    assert_eq!(whole(&it, &trees), [false, false, true, true]);
    it.checkpoints.prune(&trees[2..3], DAY * 10, 0).unwrap();
    assert_eq!(whole(&it, &trees), [false, false, true, false]);
}

#[test]
fn a_folder_whose_checkpoint_was_pruned_is_read_again() {
    let (it, trees) = history();
    std::thread::sleep(Duration::from_millis(3100));
    it.take();
    it.checkpoints.prune(&[], DAY, 0).unwrap();
    assert!(!it.checkpoints.has(&trees[3]));
    assert_eq!((it.take(), whole(&it, &trees)), (trees[3].clone(), vec![false, false, false, true]));
}

#[test]
fn a_large_pack_is_rewritten_only_once_much_of_it_is_waste() {
    let it = Fixture::new(&[]);
    let (mut random, mut noise) = (fastrand::Rng::with_seed(1), vec![0; 4_300_000]);
    random.fill(&mut noise);
    it.work.write("large", noise);
    let packs = || {
        let packs = fs::read_dir(it.home.path().join("checkpoints/objects/pack")).unwrap().map(|pack| pack.unwrap());
        packs.filter(|pack| pack.metadata().unwrap().len() > 4_000_000).map(|pack| pack.path()).collect::<Vec<_>>()
    };
    it.take();
    let before = packs();
    it.work.write("small", "1");
    let second = [it.take()];
    it.checkpoints.prune(&second, Duration::ZERO, 0).unwrap();
    assert_eq!((packs(), whole(&it, &second), before.len()), (before, vec![true], 1));
    fs::remove_file(it.path("large")).unwrap();
    it.checkpoints.prune(&[it.take()], Duration::ZERO, 0).unwrap();
    assert!(packs().is_empty());
}
