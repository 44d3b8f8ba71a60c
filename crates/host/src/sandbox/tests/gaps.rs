//! What cannot be shielded is said, and what is said is true.

use ::landlock::ABI;

use super::*;

fn gaps_on(abi: ABI, machine: &Machine) -> Vec<String> {
    Sandbox { kernel: Kernel { abi }, ..machine.sandbox() }.gaps()
}

#[test]
fn each_older_kernel_has_more_to_own_up_to() {
    let machine = Machine::new();
    let abis = [ABI::V9, ABI::V8, ABI::V6, ABI::V5, ABI::V3, ABI::V2, ABI::V1];
    assert_eq!(abis.map(|abi| gaps_on(abi, &machine).len()), [0, 1, 1, 2, 2, 3, 4]);
    assert_eq!(
        gaps_on(ABI::V8, &machine),
        ["Commands can reach Work Center's socket and the desktop's session bus: this kernel has Landlock 8, and it \
          takes 9 to change that."]
    );
}

#[tokio::test]
async fn the_oldest_landlock_still_guards_files() {
    let mut machine = Machine::new();
    machine.kernel = Kernel { abi: ABI::V1 };
    machine.run("echo b >a.txt; kill -0 $PPID").await.unwrap();
    machine.refuses("touch ~/new").await;
    machine.refuses("cat $DATA/store").await;
}

#[tokio::test]
async fn with_no_landlock_commands_run_and_the_user_is_told() {
    let mut machine = Machine::new();
    machine.kernel = Kernel { abi: ABI::Unsupported };
    machine.run_in(&machine.shell(), "touch ~/new").await.unwrap();
    let sandbox = machine.sandbox();
    assert!(sandbox.gaps()[0].starts_with("Commands run with no sandbox, because this kernel has no Landlock"));
    assert_eq!((sandbox.advice("Permission denied"), sandbox.may_read(&machine.path(HOME))), (None, false));
}

#[tokio::test]
async fn a_home_inside_a_writable_folder_is_reported_and_work_beside_it_goes_on() {
    for (workspace, home) in [("user", HOME), (WORK, "tmp/home")] {
        let mut machine = Machine::new();
        machine.put(&format!("{home}/store"), "the store");
        (machine.rules.workspace, machine.rules.denied) = (machine.path(workspace), vec![machine.path(home)]);
        let read = machine.run(&format!("echo a >new; cp new $TMPDIR; cat $TMPDIR/new $ROOT/{home}/store")).await;
        assert_eq!(read.unwrap(), "a\nthe store");
        let told = format!("can read and change Work Center's own data in {}", machine.path(home).display());
        assert!(matches!(&gaps_on(ABI::V9, &machine)[..], [gap] if gap.contains(&told)));
        assert!(!machine.sandbox().may_read(&machine.path(home).join("store")));
    }
}

#[test]
fn a_read_only_workspace_or_a_bus_in_the_temporary_folder_is_reported() {
    let mut machine = Machine::new();
    machine.put("tmp/bus", "");
    machine.variables.push(("XDG_RUNTIME_DIR", machine.path("tmp").into()));
    (machine.rules.workspace, machine.rules.writes_workspace) = (machine.path("tmp/work"), false);
    let gaps = gaps_on(ABI::V9, &machine);
    assert!(
        matches!(&gaps[..], [one, two] if one.contains("can change the workspace") && two.contains("(XDG_RUNTIME_DIR")),
        "{gaps:?}"
    );
}
