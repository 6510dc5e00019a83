#include "core/hub/checksum.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <memory>

namespace headway {
namespace {

constexpr std::string_view hexDigits = "0123456789abcdef";

bool isHex(std::string_view text, std::size_t length) {
    return text.size() == length && text.find_first_not_of(hexDigits) == std::string_view::npos;
}

} // namespace

bool isGitHash(std::string_view text) {
    return isHex(text, 40);
}

bool isSha256(std::string_view text) {
    return isHex(text, 64);
}

bool hasChecksum(const Path& file, std::string_view checksum, const Progress& progress,
                 const std::string& stage) {
    std::error_code code;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file, code));
    if (code) {
        return false;
    }
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(),
                                                                       EVP_MD_CTX_free);
    const bool git = isGitHash(checksum);
    if (!hash || EVP_DigestInit_ex(hash.get(), git ? EVP_sha1() : EVP_sha256(), nullptr) != 1) {
        throw Error("OpenSSL cannot compute checksums.", "Check its configuration.");
    }
    if (git) {
        const std::string header = concat("blob ", size, '\0');
        EVP_DigestUpdate(hash.get(), header.data(), header.size());
    }

    std::ifstream in(file, std::ios::binary);
    std::string block(std::size_t{1} << 20, '\0');
    ProgressStep state{stage, 0, size, true};
    while (in.read(block.data(), std::ssize(block)) || in.gcount() > 0) {
        EVP_DigestUpdate(hash.get(), block.data(), static_cast<std::size_t>(in.gcount()));
        state.done += in.gcount();
        // A file of one block is done before anybody could read the stage's name.
        if (size > std::ssize(block)) {
            progress.step(state);
        }
    }

    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    EVP_DigestFinal_ex(hash.get(), digest.data(), &length);
    std::string hex;
    for (unsigned i = 0; i < length; ++i) {
        hex += {hexDigits[digest[i] / 16], hexDigits[digest[i] % 16]};
    }
    return hex == checksum;
}

} // namespace headway
