. ./leap.sh

failed=0
expect() {
    if is_leap "$1"; then found=leap; else found=common; fi
    if [ "$found" != "$2" ]; then
        echo "FAIL: $1 is a $2 year, but is_leap takes it for a $found year"
        failed=1
    fi
}

expect 2023 common
expect 2024 leap
expect 1900 common
expect 2100 common
expect 2000 leap

[ "$failed" -eq 0 ] && echo "5 tests passed"
