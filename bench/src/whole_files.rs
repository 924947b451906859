//! A whole file beside the untagged peers', which get the same compression and checksum.

use std::sync::Mutex;
use std::thread;

use peers::Codec;
use savewright::Root;

use crate::timing::{alone, race};
use crate::{table, workloads};

const PEERS: [&str; 3] = ["rkyv", "bitcode", "savefile"];
const BLOCK_LEN: usize = 256 << 10;
/// Savewright starts a thread for each such length that is begun, up to the number of cores or 8.
const BYTES_PER_THREAD: usize = 512 << 10;

pub fn print() {
    let peer = peers::world::new(peers::world::ENTITIES);
    rows("world", &peers::world::codecs(), &peer, &workloads::world(1));
    #[cfg(real)]
    {
        use savewright::Save;
        let (bytes, codecs) = (workloads::real("large"), peers::real::codecs());
        let ours = crate::generated::real::Character::decode(&bytes).unwrap();
        rows("real, large", &codecs, &(codecs[0].decode)(&bytes), &ours);
    }
}

/// Each peer has a row for one thread, and one for as many as Savewright would give its bytes.
fn rows<T: PartialEq, Ours: Root>(workload: &str, codecs: &[Codec<T>], peer: &T, ours: &Ours) {
    let cores = thread::available_parallelism().unwrap().get().min(8);
    let threads_for = |len: usize| len.div_ceil(BYTES_PER_THREAD).clamp(1, cores);
    let file = savewright::to_bytes(ours).unwrap();
    let mut rows = vec![("**Savewright**", threads_for(ours.encode().unwrap().len()), file.len())];
    let mut writes = vec![alone(|| savewright::to_bytes(ours).unwrap())];
    let mut reads = vec![alone(|| savewright::from_bytes::<Ours>(&file).unwrap())];
    for codec in codecs.iter().filter(|codec| PEERS.contains(&codec.name)) {
        let most = threads_for((codec.encode)(peer).as_ref().len());
        for threads in [1].into_iter().chain((most > 1).then_some(most)) {
            let write = move || pack((codec.encode)(peer).as_ref(), threads);
            let file = write();
            rows.push((codec.name, threads, file.len()));
            let read = move || (codec.decode)(&unpack(&file, threads));
            assert!(read() == *peer, "{} lost something", codec.name);
            writes.push(alone(write));
            reads.push(alone(read));
        }
    }
    let (writes, reads) = (race(writes), race(reads));
    let columns = ["", "LZ4's threads", "write", "× Savewright", "read", "× Savewright", "bytes"];
    table::head(&format!("whole files: {workload}"), &columns);
    for (index, (name, threads, size)) in rows.into_iter().enumerate() {
        let cells =
            |times: &[f64]| [table::time(times[index]), table::ratio(times[index] / times[0])];
        let start = [name.to_owned(), threads.to_string()];
        table::row(&[&start[..], &cells(&writes), &cells(&reads), &[table::count(size)]].concat());
    }
}

/// Writes the whole length, and then each block behind its stored length and its CRC-32.
fn pack(bytes: &[u8], threads: usize) -> Vec<u8> {
    let mut blocks = vec![(Vec::new(), 0); bytes.len().div_ceil(BLOCK_LEN)];
    on_threads(bytes.chunks(BLOCK_LEN).zip(&mut blocks), threads, |(full, block)| {
        let stored = lz4_flex::block::compress(full);
        let checksum = crc32fast::hash(&stored);
        *block = (stored, checksum);
    });
    let mut file =
        Vec::with_capacity(4 + blocks.iter().map(|block| 8 + block.0.len()).sum::<usize>());
    file.extend((bytes.len() as u32).to_le_bytes());
    for (stored, checksum) in blocks {
        file.extend([stored.len() as u32, checksum].map(u32::to_le_bytes).as_flattened());
        file.extend_from_slice(&stored);
    }
    file
}

fn unpack(mut file: &[u8], threads: usize) -> Vec<u8> {
    let number =
        |file: &mut &[u8]| u32::from_le_bytes(file.split_off(..4).unwrap().try_into().unwrap());
    let mut bytes = vec![0; number(&mut file) as usize];
    let blocks = bytes.chunks_mut(BLOCK_LEN).map(|full| {
        let (len, checksum) = (number(&mut file), number(&mut file));
        (file.split_off(..len as usize).unwrap(), checksum, full)
    });
    on_threads(blocks, threads, |(stored, checksum, full)| {
        assert_eq!(crc32fast::hash(stored), checksum);
        lz4_flex::block::decompress_into(stored, full).unwrap();
    });
    bytes
}

fn on_threads<J>(jobs: impl Iterator<Item = J> + Send, threads: usize, work: impl Fn(J) + Sync) {
    let queue = Mutex::new(jobs);
    let drain = || std::iter::from_fn(|| queue.lock().unwrap().next()).for_each(&work);
    thread::scope(|scope| {
        (1..threads).for_each(|_| drop(scope.spawn(drain)));
        drain();
    });
}
