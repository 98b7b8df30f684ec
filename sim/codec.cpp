#include <ghostsim/sim/codec.hpp>

namespace ghostsim::sim {

void Writer::flush() {
    out_->append(reinterpret_cast<const char*>(buffer_.data()), std::exchange(used_, 0));
}

void Writer::put_long_number(std::uint64_t number) {
    constexpr std::size_t length_max = 10;
    if (used_ + length_max > buffer_.size()) {
        flush();
    }
    Byte* next = buffer_.data() + used_;
    for (; number >= 0x80U; number >>= 7U) {
        *next++ = static_cast<Byte>(number | 0x80U);
    }
    *next++ = static_cast<Byte>(number);
    used_ = next - buffer_.data();
}

void Writer::put_text(std::string_view text) {
    if (used_ + text.size() > buffer_.size()) {
        flush();
        out_->append(text);
        return;
    }
    used_ += text.copy(reinterpret_cast<char*>(buffer_.data()) + used_, text.size());
}

std::uint64_t Reader::get_long_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<unsigned char>(take(1).front());
        number |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80U) {
            return number;
        }
    }
    throw MalformedBytes("a number is too long");
}

}  // namespace ghostsim::sim
