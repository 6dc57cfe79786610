//! Holds the window's generated types to the operations.

#[test]
fn the_windows_types_match_the_operations() {
    let committed = include_str!("../../../ui/src/generated/operations.ts").replace("\r\n", "\n");
    assert!(committed == tomc_ops::typescript(), "run `make generate`");
}
