//! The small value types: digits, digit sets and sizes.

use digitwalk::grid::{Digit, DigitSet, ParseDigitSetError, Size, SizeError};

#[test]
fn full_width_digits_are_digits() {
    let digits = "０１２３４５６７８９".chars().filter_map(Digit::from_char);
    assert!(digits.eq(Digit::iter()));
    assert_eq!(Digit::from_char('：'), None);
}

#[test]
fn digit_sets_parse_from_lists_and_ranges() {
    for text in ["0137", "7, 3, 1, 0", "0-1 3 7", "00137"] {
        assert_eq!(text.parse::<DigitSet>().unwrap().to_string(), "0137");
    }
    for text in ["", "a", "3-1", "1-", "-1"] {
        assert_eq!(text.parse::<DigitSet>(), Err(ParseDigitSetError));
    }
}

#[test]
fn sizes_parse_with_any_separator() {
    for text in ["8x14", "8X14", " 8 × 14 ", "8 14", "8*14"] {
        assert_eq!(text.parse(), Size::new(8, 14));
    }
    assert_eq!("50".parse(), Size::new(50, 50));
    assert_eq!("0x3".parse::<Size>(), Err(SizeError::Empty));
    assert_eq!("8x".parse::<Size>(), Err(SizeError::Unreadable));
}

#[test]
fn the_cell_limit_applies_when_the_product_overflows() {
    assert!(Size::new(2048, 2048).is_ok());
    assert!(Size::new(2048, 2049).is_err());
    assert!(Size::new(usize::MAX / 2 + 1, 2).is_err());
}
