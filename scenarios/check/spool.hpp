#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/traces/log_reader.hpp>

namespace ghostsim::check {

/// A fact, and where it was read.
struct Record : traces::Entry {
    std::uint32_t file = 0;
    /// Counts the facts of all files, in the order of reading.
    std::uint64_t index = 0;
};

/// Lists of records, each of which can be read any number of times at its own pace. All but the
/// end of each list is in a temporary file, which has no name and so goes with the process.
class Spool {
    static constexpr std::int64_t nowhere = -1;

public:
    /// Reads one list. A copy goes on from the same place.
    class Cursor {
    public:
        Cursor(const Spool& spool, std::size_t list);
        std::optional<Record> next();

    private:
        const Spool* spool_;
        std::size_t list_;
        std::int64_t next_chunk_ = nowhere;
        bool is_in_tail_ = false;
        std::string chunk_;
        std::size_t offset_ = 0;
    };

    Spool() = default;
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool();

    /// Throws InputError if the temporary file cannot be written.
    void append(std::size_t list, const Record& record);

private:
    struct List {
        std::int64_t first_chunk = nowhere;
        std::int64_t last_chunk = nowhere;
        std::string tail;
    };
    /// In the file, it comes before a chunk's records.
    struct ChunkHead {
        std::int64_t next = nowhere;
        std::size_t size = 0;
    };

    void flush(List& list);
    void write_at(std::int64_t offset, const void* bytes, std::size_t size) const;
    void read_at(std::int64_t offset, void* bytes, std::size_t size) const;

    std::vector<List> lists_;
    int descriptor_ = -1;
    std::int64_t size_ = 0;
};

}  // namespace ghostsim::check
