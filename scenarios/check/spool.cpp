#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <type_traits>

#include <fmt/format.h>
#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/check/spool.hpp>

namespace ghostsim::check {
namespace {

constexpr std::size_t chunk_size = 16384;

/// Texts stay views, since the file does not outlive what they view.
auto members_of(auto& record) {
    auto& fact = record.fact;
    return std::tie(fact.event, fact.space, fact.peer, fact.name, fact.route, fact.id, fact.version,
                    fact.state, fact.private_state, fact.due, fact.awaiting, fact.at,
                    fact.high_corner, fact.range, fact.bytes, fact.budget, fact.amount,
                    fact.balance, fact.is_persistent, fact.is_latest_only, fact.t, fact.node,
                    fact.handler, record.entity, record.other, record.line, record.file,
                    record.index);
}

template <class Value>
void put(std::string& bytes, const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
        put(bytes, value.has_value());
        if (value) {
            put(bytes, *value);
        }
    } else {
        put(bytes, value.size());
        for (const auto& item : value) {
            put(bytes, item);
        }
    }
}

template <class Value>
void take(const char*& bytes, Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
        bytes += sizeof value;
    } else if constexpr (requires { value.has_value(); }) {
        bool has_value = false;
        take(bytes, has_value);
        if (has_value) {
            take(bytes, value.emplace());
        }
    } else {
        std::size_t size = 0;
        take(bytes, size);
        value.resize(size);
        for (auto& item : value) {
            take(bytes, item);
        }
    }
}

std::string temporary_folder() {
    const char* const folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void refuse_spool(int error) {
    throw InputError(fmt::format("cannot keep the facts in {}: {}; TMPDIR picks another folder",
                                 temporary_folder(), std::generic_category().message(error)));
}

}  // namespace

Spool::Cursor::Cursor(const Spool& spool, std::size_t list)
    : spool_(&spool), list_(list), is_in_tail_(list >= spool.lists_.size()) {
    if (!is_in_tail_) {
        next_chunk_ = spool.lists_[list].first_chunk;
    }
}

std::optional<Record> Spool::Cursor::next() {
    while (offset_ == chunk_.size()) {
        if (is_in_tail_) {
            return std::nullopt;
        }
        offset_ = 0;
        if (next_chunk_ == nowhere) {
            chunk_ = spool_->lists_[list_].tail;
            is_in_tail_ = true;
        } else {
            ChunkHead head;
            spool_->read_at(next_chunk_, &head, sizeof head);
            chunk_.resize(head.size);
            spool_->read_at(next_chunk_ + std::int64_t{sizeof head}, chunk_.data(), head.size);
            next_chunk_ = head.next;
        }
    }
    Record record;
    const char* bytes = chunk_.data() + offset_;
    std::apply([&](auto&... member) { (take(bytes, member), ...); }, members_of(record));
    offset_ = bytes - chunk_.data();
    return record;
}

Spool::~Spool() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

void Spool::append(std::size_t list, const Record& record) {
    if (list >= lists_.size()) {
        lists_.resize(list + 1);
    }
    std::string& tail = lists_[list].tail;
    std::apply([&](const auto&... member) { (put(tail, member), ...); }, members_of(record));
    if (tail.size() >= chunk_size) {
        flush(lists_[list]);
    }
}

void Spool::flush(List& list) {
    if (descriptor_ < 0) {
        std::string name = temporary_folder() + "/ghostsim-XXXXXX";
        descriptor_ = mkstemp(name.data());
        if (descriptor_ < 0) {
            refuse_spool(errno);
        }
        unlink(name.c_str());
    }
    const ChunkHead head{.size = list.tail.size()};
    write_at(size_, &head, sizeof head);
    write_at(size_ + std::int64_t{sizeof head}, list.tail.data(), head.size);
    if (list.last_chunk == nowhere) {
        list.first_chunk = size_;
    } else {
        write_at(list.last_chunk, &size_, sizeof size_);
    }
    list.last_chunk = size_;
    size_ += static_cast<std::int64_t>(sizeof head + head.size);
    list.tail.clear();
}

void Spool::write_at(std::int64_t offset, const void* bytes, std::size_t size) const {
    const ssize_t written = pwrite(descriptor_, bytes, size, offset);
    if (written != static_cast<ssize_t>(size)) {
        refuse_spool(written < 0 ? errno : ENOSPC);
    }
}

void Spool::read_at(std::int64_t offset, void* bytes, std::size_t size) const {
    const ssize_t got = pread(descriptor_, bytes, size, offset);
    if (got != static_cast<ssize_t>(size)) {
        refuse_spool(got < 0 ? errno : EIO);
    }
}

}  // namespace ghostsim::check
