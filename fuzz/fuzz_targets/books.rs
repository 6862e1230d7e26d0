//! A book gives an error or legal moves. The bytes are tried as a file, and as a block with true checksums.
#![no_main]

use chuhe::{Book, BookBuilder, BookChoice, Game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = b"CHUHEBK\x1a\x01\0\0\0\x01\0\0\0";
    let index =
        [[0; 4], [0; 4], (bytes.len() as u32).to_le_bytes(), crc32fast::hash(bytes).to_le_bytes()].concat();
    let checksum = crc32fast::hash(&[&header[..], &index].concat()).to_le_bytes();
    for file in [bytes.into(), [&header[..], &checksum, &index, bytes].concat()] {
        let Ok(book) = Book::from_bytes(file) else { continue };
        let mut game = Game::default();
        while let Ok(Some(entry)) = book.choose(&game, &[], BookChoice::Weighted { seed: 1 })
            && game.moves().len() < 20
        {
            game.play(entry.mv).unwrap();
        }
        let mut builder = BookBuilder::new();
        assert!(builder.add_book(&book).is_ok() || book.verify().is_err());
        Book::from_bytes(builder.to_bytes().unwrap()).unwrap().verify().unwrap();
    }
});
