// Opens a container in a child process, which sends each member back through a pipe.
#include "inputs/members.h"

#include "support/fork.h"
#include "support/reading.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>

#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::inputs {
namespace {

using Is = Member::Is;

constexpr unsigned MaxSeconds = 120;
/// The child's exit status when it is out of memory.
constexpr int OutOfMemory = 2;

void send(std::FILE *out, const Member &member) {
  std::fwrite(&member.is, sizeof member.is, 1, out);
  for (const std::string *text : {&member.suffix, &member.contents}) {
    const std::size_t size = text->size();
    std::fwrite(&size, sizeof size, 1, out);
    std::fwrite(text->data(), 1, size, out);
  }
  std::fflush(out);
}

bool receive(std::FILE *in, std::string &text) {
  std::size_t size = 0;
  if (std::fread(&size, sizeof size, 1, in) != 1 || size > support::MaxFileSize)
    return false;
  text.resize(size);
  return std::fread(text.data(), 1, size, in) == size;
}

bool receive(std::FILE *in, Member &member) {
  return std::fread(&member.is, sizeof member.is, 1, in) == 1 && receive(in, member.suffix) &&
         receive(in, member.contents);
}

} // namespace

std::vector<Member> findMembers(const std::string &path, std::string_view bytes) {
  int ends[2];
  if (pipe(ends) != 0)
    return {{Is::Unreadable, "", std::strerror(errno)}};
  const pid_t child = support::forkChild([&] {
    alarm(MaxSeconds);
    std::set_new_handler([] { _exit(OutOfMemory); });
    close(ends[0]);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    forEachMember(path, bytes, [out = fdopen(ends[1], "w")](const Member &member) { send(out, member); });
  });
  close(ends[1]);
  std::vector<Member> members;
  std::FILE *in = fdopen(ends[0], "r");
  for (Member member; receive(in, member);)
    if (member.is == Is::OtherFile)
      support::noteRead(member.contents);
    else
      members.push_back(std::exchange(member, {}));
  std::fclose(in);
  const int status = child > 0 ? support::waitForChild(child) : -1;
  if (child < 0 || (WIFEXITED(status) && WEXITSTATUS(status) == OutOfMemory))
    members.push_back({Is::Unreadable, "", "there is no memory or no process left to open it with"});
  else if (status != 0)
    members.push_back({Is::Damaged, "", "damaged: LLVM's object parser did not survive it"});
  return members;
}

} // namespace bitwring::inputs
