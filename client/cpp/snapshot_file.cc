#include "client/cpp/snapshot_file.h"

#include <fcntl.h>
#include <google/protobuf/io/coded_stream.h>
#include <openssl/evp.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "client/cpp/run.h"

namespace sandglass::client {
namespace {

// We write a SealedSnapshot with its digest first and its snapshot's length padded to five bytes,
// so that the header has one size and can be rewritten in place.
constexpr std::string_view kDigestPrefix = "\x12\x20";
constexpr char kSnapshotTag = 0x0A;
constexpr size_t kDigestBytes = 32;
constexpr size_t kLengthBytes = 5;
constexpr size_t kLengthOffset = kDigestPrefix.size() + kDigestBytes + 1;
constexpr size_t kHeaderBytes = kLengthOffset + kLengthBytes;

// A SHA-256 digest and a length, of bytes that keep coming.
class RunningDigest {
 public:
  RunningDigest() { EVP_DigestInit(context_.get(), EVP_sha256()); }

  RunningDigest& Add(std::string_view bytes) {
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
    length_ += bytes.size();
    return *this;
  }

  size_t length() const { return length_; }

  std::string Value() const {
    const Context copy{EVP_MD_CTX_new(), EVP_MD_CTX_free};
    EVP_MD_CTX_copy(copy.get(), context_.get());
    std::string value(kDigestBytes, '\0');
    EVP_DigestFinal(copy.get(), reinterpret_cast<unsigned char*>(value.data()), nullptr);
    return value;
  }

  std::string Header() const {
    std::string header = std::string(kDigestPrefix) + Value() + kSnapshotTag;
    for (size_t i = 0; i < kLengthBytes; ++i) {
      const unsigned more = i + 1 < kLengthBytes ? 0x80 : 0;
      header += static_cast<char>(((length_ >> (7 * i)) & 0x7F) | more);
    }
    return header;
  }

 private:
  using Context = std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)>;

  Context context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  size_t length_ = 0;
};

// Drops what follows the stated length: an addition whose writer died before it could count.
std::string_view CommittedPart(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes || !bytes.starts_with(kDigestPrefix)) return bytes;
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const uint8_t*>(bytes.data()) + kLengthOffset, kLengthBytes);
  uint64_t length = 0;
  if (!input.ReadVarint64(&length)) return bytes;
  return bytes.substr(0, kLengthOffset + input.CurrentPosition() + length);
}

bool WriteAt(int descriptor, std::string_view bytes, size_t offset) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor, bytes.data(), bytes.size(), offset);
    if (written < 0) return false;
    bytes.remove_prefix(written);
    offset += written;
  }
  return true;
}

Failure BadSnapshot(std::string message) {
  return {.code = ErrorCode::kSnapshot, .message = std::move(message)};
}

}  // namespace

std::string Seal(const v1::Snapshot& snapshot) {
  const std::string body = snapshot.SerializeAsString();
  return RunningDigest().Add(body).Header() + body;
}

Result<v1::Snapshot> Unseal(std::string_view bytes) {
  bytes = CommittedPart(bytes);
  v1::SealedSnapshot sealed;
  if (!sealed.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      sealed.sha256().size() != kDigestBytes) {
    return BadSnapshot("it is not a snapshot, or has been cut short");
  }
  v1::Snapshot snapshot;
  if (RunningDigest().Add(sealed.snapshot()).Value() != sealed.sha256() ||
      !snapshot.ParseFromString(sealed.snapshot())) {
    return BadSnapshot("the snapshot has been changed or damaged");
  }
  if (snapshot.version() != kSnapshotVersion) {
    return BadSnapshot("the snapshot has format version " + std::to_string(snapshot.version()) +
                       ", and this release reads version " + std::to_string(kSnapshotVersion));
  }
  return snapshot;
}

class SnapshotFile::Digest : public RunningDigest {};

SnapshotFile::SnapshotFile(std::filesystem::path path) : path_(std::move(path)) {}

SnapshotFile::~SnapshotFile() {
  if (remove_if_unused_ && !digest_) unlink(path_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

Result<std::unique_ptr<SnapshotFile>> SnapshotFile::Open(std::filesystem::path path,
                                                         IfBusy if_busy) {
  std::error_code ignored;
  // Replacing the file must not replace a link to it.
  if (is_symlink(path, ignored)) path = weakly_canonical(path, ignored);
  std::unique_ptr<SnapshotFile> file(new SnapshotFile(std::move(path)));
  if (auto failure = file->Lock(if_busy)) return *failure;
  std::ifstream input(file->path_, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(input), {});
  if (bytes.empty()) return file;

  file->remove_if_unused_ = false;
  Result<v1::Snapshot> snapshot = Unseal(bytes);
  if (!snapshot.ok()) {
    return BadSnapshot("cannot use " + file->path_.string() + ": " + snapshot.failure().message);
  }
  file->contents_ = *std::move(snapshot);
  return file;
}

std::optional<Failure> SnapshotFile::Lock(IfBusy if_busy) {
  while (true) {
    const bool existed = access(path_.c_str(), F_OK) == 0;
    descriptor_ = open(path_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
    struct stat locked = {};
    if (descriptor_ < 0 || fstat(descriptor_, &locked) != 0) return SystemFailure("open");
    if (!S_ISREG(locked.st_mode)) return BadSnapshot(path_.string() + " is not a regular file");
    if (flock(descriptor_, if_busy == IfBusy::kWait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) return SystemFailure("lock");
      return BadSnapshot(path_.string() + " is in use by another process");
    }
    // Whoever held the lock may have replaced or removed the file.
    struct stat named = {};
    if (stat(path_.c_str(), &named) == 0 && named.st_ino == locked.st_ino) {
      remove_if_unused_ = !existed;
      return std::nullopt;
    }
    close(descriptor_);
  }
}

std::optional<Failure> SnapshotFile::Add(const v1::Snapshot& addition) {
  if (addition.has_start()) return Replace(addition);
  if (digest_) return Append(addition);
  // Another program may have laid the file out differently, or left it readable by others.
  v1::Snapshot whole = contents_.value_or(v1::Snapshot());
  whole.MergeFrom(addition);
  return Replace(whole);
}

std::optional<Failure> SnapshotFile::Replace(const v1::Snapshot& snapshot) {
  const std::string body = snapshot.SerializeAsString();
  auto digest = std::make_unique<Digest>();
  digest->Add(body);

  std::string temporary = path_.string() + ".XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) return SystemFailure("write");
  if (flock(descriptor, LOCK_EX) != 0 || !WriteAt(descriptor, digest->Header() + body, 0) ||
      fdatasync(descriptor) != 0 || rename(temporary.c_str(), path_.c_str()) != 0) {
    const Failure failure = SystemFailure("write");
    unlink(temporary.c_str());
    close(descriptor);
    return failure;
  }
  close(std::exchange(descriptor_, descriptor));
  digest_ = std::move(digest);
  return std::nullopt;
}

// Messages that are joined parse as their merger, so the addition simply goes at the end. It counts
// from the moment that the header says so.
std::optional<Failure> SnapshotFile::Append(const v1::Snapshot& addition) {
  const std::string bytes = addition.SerializeAsString();
  if (WriteAt(descriptor_, bytes, kHeaderBytes + digest_->length()) &&
      fdatasync(descriptor_) == 0 && WriteAt(descriptor_, digest_->Add(bytes).Header(), 0)) {
    return std::nullopt;
  }
  return SystemFailure("write");
}

Failure SnapshotFile::SystemFailure(const char* action) const {
  const char* reason = std::strerror(errno);
  return BadSnapshot(std::string("cannot ") + action + " " + path_.string() + ": " + reason);
}

}  // namespace sandglass::client
